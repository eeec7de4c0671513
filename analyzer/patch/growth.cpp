// A profile does not say how large the real input is, nor which loops follow it. So a loop that had
// n iterations is planned for up to n * n: a grid of 10 points a side for one of 100, a list of 500
// elements for one of 250,000, and a loop over 3 components for 9, which is still few.
//
//     do k = 1, nz          10 -> 100     an invocation costs 100 times as much: exponent 2
//       do i = 1, nx        10 -> 100     10 times: exponent 1
//         do m = 1, 5        5 -> 5       the same, as the count is fixed
//
// Where that would make the run longer than one of production size, all loops of the nest grow by
// the same smaller power of their counts. Sizes are kept as logarithms, so that they add up.
#include "analyzer/patch/growth.h"

#include <algorithm>
#include <cmath>

#include "analyzer/core/frequency.h"

namespace tbda::parallelize {
namespace {

constexpr double production_cost = 1e12;  // some two minutes
constexpr double most_regular_skew = 3;   // the last iteration of a pyramid against the mean
constexpr double outsized_share = 0.1;    // of an invocation

/// The logarithm of its mean number of iterations, or 0 if no input can raise that.
double free_size_of(const graph::Run& run, const format::Context& loop) {
  if (!loop.is_loop() || loop.invocations == 0 || loop.iterations <= loop.invocations ||
      run.program().function(loop.function).loops[loop.loop].has_fixed_count)
    return 0;
  return std::log(1.0 * loop.iterations / loop.invocations);
}

/// A loop with one outsized iteration goes over parts of the data, such as regions. A larger input
/// makes those larger, and leaves that one its share. So the loops within it grow in its place.
bool goes_over_parts(const format::Context& loop) {
  const double mean_share = graph::share(loop.invocations, loop.iterations);
  return loop.longest_iterations >
         std::max(most_regular_skew * mean_share, outsized_share) * loop.work;
}

double size_of(const graph::Run& run, const format::Context& loop) {
  return goes_over_parts(loop) ? 0 : free_size_of(run, loop);
}

/// For each context the size of the loops within it, each weighed by its share of the cost.
std::vector<double> inner_sizes(const graph::Run& run, const limit::CostTable& costs) {
  std::vector<double> sizes(run.profile().contexts.size());
  for (std::size_t index = sizes.size(); index-- > 0;) {
    const format::Context& context = run.context(index);
    if (context.parent == format::none) continue;
    const double share = costs.of_context(index) / std::max(costs.of_context(context.parent), 1.0);
    sizes[context.parent] += std::min(share, 1.0) * (size_of(run, context) + sizes[index]);
  }
  return sizes;
}

}  // namespace

std::vector<Growth> growth_to_production(const graph::Run& run, const limit::CostTable& costs) {
  const double room = std::log(std::max(1.0, production_cost / std::max(costs.of_run(), 1.0)));
  const std::vector<double> within = inner_sizes(run, costs);
  struct Path {
    double size = 0;   // of a context's open loops
    double parts = 0;  // of those among them that go over parts
  };
  std::vector<Path> paths;
  std::vector<Growth> all;
  for (const format::Context& context : run.profile().contexts) {
    const Path outer = context.parent == format::none ? Path() : paths[context.parent];
    const double own = size_of(run, context);
    const double inner = within[all.size()];
    const double free_size = free_size_of(run, context);
    const Path path =
        paths.emplace_back(Path{outer.size + free_size, outer.parts + free_size - own});
    const double power = path.size + inner > room ? room / (path.size + inner) : 1;
    const double of_cost = own + inner > 0 ? own + inner + path.parts : 0;
    all.push_back(
        {std::exp(power * own), std::exp(power * of_cost), own > 0 ? 1 + inner / own : 1});
  }
  return all;
}

}  // namespace tbda::parallelize
