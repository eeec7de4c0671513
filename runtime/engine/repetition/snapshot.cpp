#include "runtime/engine/repetition/snapshot.h"

namespace tbda::engine {
namespace {

constexpr std::size_t edge_table = 3;
constexpr std::size_t counts_of_edge = 4;

/// Calls `visit(table, counts)` for each record. A table only grows at its end. The facts that are
/// left out are maxima and marks, which a repetition does not change.
template <class Visit>
void for_each_record(State& state, Visit visit) {
  using Counts = std::initializer_list<std::uint64_t*>;
  visit(0, Counts{&state.releases});
  for (Context& context : state.contexts.all()) {
    format::Context& counts = context.counts;
    visit(0, Counts{&counts.invocations, &counts.iterations, &counts.early_exits, &counts.work,
                    &counts.longest_iterations});
  }
  for (CallSite& site : state.contexts.call_sites())
    visit(1, Counts{&site.counts.executions, &site.counts.opaque_executions});
  for (Site& site : state.contexts.sites()) visit(2, Counts{&site.counts.executions});
  for (Edge& edge : state.counter.edges().all()) {
    visit(edge_table,
          Counts{&edge.count, &edge.region_count, &edge.carrier_iterations, &edge.further_pairs});
  }
}

}  // namespace

Snapshot::Snapshot(State& state)
    : first_iteration_(state.timeline.innermost().iteration),
      first_work_(state.stack.work()),
      irregularities_(state.irregularities),
      regions_(state.regions) {
  state.timeline.cut();
  for_each_record(state, [&](std::size_t table, const auto& counts) {
    for (const std::uint64_t* count : counts) counts_[table].push_back(*count);
  });
  distances_.reserve(state.counter.edges().all().size());
  for (Edge& edge : state.counter.edges().all()) {
    edge.distances.flush();
    distances_.push_back(edge.distances);
  }
}

std::size_t Snapshot::counters_of(State& state) {
  return state.contexts.sites().size() + state.counter.edges().all().size();
}

/// A source in the same invocation is older than both runs of the span if it is more than one span
/// away. One in an earlier invocation always is.
Distances::Growth Snapshot::growth_of(const Edge& edge, State& state) const {
  const std::uint32_t depth = state.timeline.innermost().context->loop_depth;
  const Context* carrier = edge.key.carrier;
  if (carrier == nullptr || carrier->loop_depth > depth || edge.key.shared->loop_depth < depth)
    return {};
  const std::uint32_t entry = depth - carrier->loop_depth;
  return {entry, entry == 0 ? iterations_ : INT64_MIN, iterations_};
}

const Distances& Snapshot::distances_of(std::size_t edge) const {
  static const Distances no_distances;
  return edge < distances_.size() ? distances_[edge] : no_distances;
}

bool Snapshot::end_span(State& state) {
  const OpenLoop& loop = state.timeline.innermost();
  iterations_ = loop.iteration - first_iteration_;
  work_ = state.stack.work() - first_work_;
  if (state.irregularities != irregularities_ || loop.context->is_recursive) return false;
  for (std::size_t index = 0; Edge & edge : state.counter.edges().all()) {
    const std::uint64_t before =
        index < distances_.size() ? counts_[edge_table][counts_of_edge * index] : 0;
    edge.distances.flush();
    if (!edge.distances.can_repeat(distances_of(index++), edge.count - before,
                                   growth_of(edge, state)))
      return false;
  }
  return true;
}

void Snapshot::repeat(State& state, std::uint64_t times) const {
  if (times == 0) return;
  std::array<std::size_t, 4> next{};
  for_each_record(state, [&](std::size_t table, const auto& counts) {
    for (std::uint64_t* count : counts) {
      const std::size_t at = next[table]++;
      *count += times * (*count - (at < counts_[table].size() ? counts_[table][at] : 0));
    }
  });
  for (std::size_t index = 0; Edge & edge : state.counter.edges().all())
    edge.distances.repeat(distances_of(index++), times, growth_of(edge, state));
  state.regions.repeat(regions_, times);
  state.stack.add_work(times * work_);
  state.timeline.insert_iterations(first_iteration_, static_cast<std::int64_t>(times) * iterations_,
                                   times * work_);
}

}  // namespace tbda::engine
