// The model may hold more than the loop does: a branch on data goes both ways, an inner `while`
// never ends, and a subscript that is data touches any element. If two iterations of the outer loop
// do not conflict even so, they never do. Each question has one of three answers:
//
//     for (i = 0; i < n; i++)
//       for (k = first[i]; k < first[i + 1]; k++)      proved: y[i] is only iteration i's
//         y[i] += x[column[k]];                        tested: y and first have known extents
//                                                      in doubt: x and column have none
//
// The plugin settles the doubts at run time, by inspecting the addresses.
#include "polyhedral/planner/whole_loop.h"

#include <fmt/format.h>

#include <algorithm>

#include "polyhedral/planner/body.h"
#include "polyhedral/planner/refusal.h"
#include "polyhedral/planner/unit_strides.h"

namespace tbda::polyhedral::planner {
namespace {

/// Data decides whether the loop loads these, so the test must not. They become data themselves.
std::set<Index> give_up_unsafe_parameters(Request& request, isl::ctx ctx) {
  std::set<Index> unsafe;
  if (std::ranges::all_of(request.fetches, [](const auto& one) { return one.blocks.empty(); }))
    return unsafe;
  const Structure structure(request.function, request.region);
  const Scop scop(ctx, structure, {});
  const auto is_foreseen = [&](Index block) { return scop.domain(block).is_exact; };
  const auto is_unknown = [&](Index value) { return rests_on(request.region, value, unsafe); };
  for (Index parameter = 0; parameter < request.fetches.size(); ++parameter) {
    const format::nest::Fetch& fetch = request.fetches[parameter];
    if ((!fetch.blocks.empty() && std::ranges::none_of(fetch.blocks, is_foreseen)) ||
        std::ranges::any_of(fetch.values, is_unknown))
      unsafe.insert(parameter);
  }
  for (format::Expression& expression : request.region.expressions) {
    if (expression.op == Opcode::parameter && unsafe.contains(expression.value))
      expression = {Opcode::data, 0};
  }
  return unsafe;
}

/// A row is known only by the pointer that leads to it, and two such pointers may be close.
void add_overlaps_of_rows(format::Region& region, const Structure& structure) {
  for (Index a = 0; a < region.arrays.size(); ++a) {
    for (Index b = 0; b < region.arrays.size(); ++b) {
      std::vector<Index>& overlaps = region.arrays[a].overlaps;
      if (region.arrays[a].row_levels > 0 && region.arrays[b].row_levels > 0 &&
          (is_written(structure, a) || is_written(structure, b)) &&
          std::ranges::count(overlaps, b) == 0)
        overlaps.push_back(b);
    }
  }
}

struct Conflicts {
  isl::set foreseen;  // the parameter values for which affine accesses conflict
  bool are_in_doubt;  // others may
};

/// Between different iterations of the outer loop.
Conflicts conflicts_in(Index array, const Scop& scop, const isl::set& context) {
  const std::vector<Site>& sites = scop.structure().sites();
  Conflicts found{isl::set::empty(context.space()),
                  scop.structure().region().arrays[array].row_levels > 0};
  if (found.are_in_doubt) return found;
  for (Index write = 0; write < sites.size(); ++write) {
    if (!sites[write].is_write() || sites[write].access->array != array) continue;
    for (Index other = 0; other < sites.size(); ++other) {
      if (sites[other].access->array != array || (sites[other].is_write() && other < write))
        continue;
      const Footprint& first = scop.footprint(write);
      const Footprint& second = scop.footprint(other);
      const isl::map pairs = domain_prefix(first.elements, 1)
                                 .apply_range(domain_prefix(second.elements, 1).reverse())
                                 .intersect_params(context);
      const isl::map conflicts = carried_at(pairs, 0).unite(carried_at(pairs.reverse(), 0));
      if (first.is_exact && second.is_exact) {
        found.foreseen = found.foreseen.unite(conflicts.domain().params()).coalesce();
      } else {
        found.are_in_doubt = found.are_in_doubt || !conflicts.is_empty();
      }
    }
  }
  return found;
}

}  // namespace

void test_whole_loop(Request request, isl::ctx ctx,
                     const std::function<void(Guard, Formulas&)>& finish) {
  Demands demands{.unfetched = give_up_unsafe_parameters(request, ctx)};
  assume_unit_strides(request, ctx);  // only now, since the test cannot check those that are data
  const Structure structure(request.function, request.region);
  add_overlaps_of_rows(request.region, structure);
  const Scop scop(ctx, structure, {});

  // The first block also runs for the test that ends the loop.
  const Domain& starts = scop.domain(0);
  if (!starts.is_exact) throw Refusal{"data decides when it ends"};
  const isl::set context = starts.iterations.params().subtract(scop.endless()).coalesce();
  const isl::set repeating =
      isl::manage(isl_set_lower_bound_si(starts.iterations.copy(), isl_dim_set, 0, 2))
          .params()
          .intersect(context)
          .intersect(scop.symbols().type_ranges());
  if (repeating.is_empty()) throw Refusal{"it is too short, or may never end"};
  Formulas formulas(request, scop.evaluator(), context);
  const Value trips = formulas.range_of(starts.iterations, 0).high;
  demands.conditions.push_back(
      {formulas.at_most(formulas.constant(request.whole.least_trips), trips), "size",
       "it is too short"});

  std::vector<format::nest::Doubt> doubts;
  for (Index array = 0; array < request.region.arrays.size(); ++array) {
    if (!is_written(structure, array) ||
        std::ranges::count(request.whole.private_arrays, array) > 0)
      continue;
    const Conflicts conflicts = conflicts_in(array, scop, context);
    const std::string& name = request.region.arrays[array].name;
    const std::string failure =
        fmt::format("its iterations conflict in {}", name.empty() ? "an array" : name);
    if (repeating.is_subset(conflicts.foreseen)) throw Refusal{failure};
    demands.conditions.push_back(
        {formulas.of(context.subtract(conflicts.foreseen), context), "no conflicts", failure});
    if (conflicts.are_in_doubt) doubts.push_back({array, array});
  }

  Guard guard = build_guard(request, scop, formulas, demands);
  guard.doubts.insert(guard.doubts.end(), doubts.begin(), doubts.end());
  formulas.kept(trips, guard.steps);
  finish(std::move(guard), formulas);
}

}  // namespace tbda::polyhedral::planner
