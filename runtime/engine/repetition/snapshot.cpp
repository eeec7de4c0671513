#include "runtime/engine/repetition/snapshot.h"

namespace tbda::engine {
namespace {

/// Calls `visit` for each context, call site, site and edge that the innermost loop can add to, and
/// for some more in its function.
template <class Visit>
void for_each_record(State& state, Visit visit) {
  const auto visit_body = [&](const Context& body) {
    for (CallSite* call : body.calls) {
      if (call != nullptr) visit(*call);
    }
    if (state.focus.lacks_accesses()) return;
    for (Site* site : body.sites) {
      if (site == nullptr) continue;
      visit(*site);
      for (Edge* edge = state.counter.edges().latest_of(site->id); edge != nullptr;
           edge = edge->earlier_of_sink)
        visit(*edge);
    }
  };
  visit_body(state.stack.body());
  for (std::vector pending{&state.stack.current()}; !pending.empty();) {
    Context& context = *pending.back();
    pending.pop_back();
    visit(context);
    visit_body(context);
    for (Context* child = context.latest_child; child != nullptr; child = child->earlier_sibling)
      pending.push_back(child);
  }
}

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

}  // namespace

/// The facts that are left out are maxima and marks, which a repetition does not change.
Snapshot::Snapshot(State& state)
    : first_iteration_(state.timeline.innermost().iteration),
      first_work_(state.stack.work()),
      irregularities_(state.irregularities),
      known_edges_(state.counter.edges().all().size()) {
  state.timeline.cut();
  add({&state.releases});
  for_each_record(
      state,
      Overloaded{[&](Context& context) {
                   format::Context& counts = context.counts;
                   add({&counts.invocations, &counts.iterations, &counts.early_exits, &counts.work,
                        &counts.longest_iterations, &counts.unobserved, &context.coverage.started,
                        &context.coverage.whole, &context.coverage.preceded});
                 },
                 [&](CallSite& call) {
                   add({&call.counts.executions, &call.counts.opaque_executions});
                 },
                 [&](Site& site) { add({&site.counts.executions}); },
                 [&](Edge& edge) { add(edge, false); }});
}

void Snapshot::add(std::initializer_list<std::uint64_t*> places, bool are_new) {
  for (std::uint64_t* place : places) counters_.push_back({place, are_new ? 0 : *place});
}

void Snapshot::add(Edge& edge, bool is_new) {
  add({&edge.count, &edge.region_count, &edge.carrier_iterations, &edge.further_pairs}, is_new);
  if (edge.key.carrier == nullptr) return;
  edge.distances.flush();
  carried_edges_.push_back(is_new ? CarriedEdge{&edge, 0, {}}
                                  : CarriedEdge{&edge, edge.count, edge.distances});
}

std::size_t Snapshot::counters_of(State& state) {
  std::size_t count = 0;
  for_each_record(state, [&](const auto& /*record*/) { ++count; });
  return count;
}

/// A source in the same invocation is older than both runs of the span if it is more than one span
/// away. One in an earlier invocation always is.
Distances::Growth Snapshot::growth_of(const Edge& edge, State& state) const {
  const std::uint32_t depth = state.timeline.innermost().context->loop_depth;
  const Context* carrier = edge.key.carrier;
  if (carrier->loop_depth > depth || edge.key.shared->loop_depth < depth) return {};
  const std::uint32_t entry = depth - carrier->loop_depth;
  return {entry, entry == 0 ? iterations_ : INT64_MIN, iterations_};
}

bool Snapshot::end_span(State& state) {
  const OpenLoop& loop = state.timeline.innermost();
  iterations_ = loop.iteration - first_iteration_;
  work_ = state.stack.work() - first_work_;
  if (state.irregularities != irregularities_ || loop.context->is_recursive) return false;
  std::deque<Edge>& edges = state.counter.edges().all();
  for (; known_edges_ < edges.size(); ++known_edges_) add(edges[known_edges_], true);
  return std::ranges::all_of(carried_edges_, [&](const CarriedEdge& before) {
    Edge& edge = *before.edge;
    edge.distances.flush();
    return edge.count == before.count ||
           edge.distances.can_repeat(before.distances, edge.count - before.count,
                                     growth_of(edge, state));
  });
}

void Snapshot::repeat(State& state, std::uint64_t times) const {
  if (times == 0) return;
  for (const auto& [edge, count, distances] : carried_edges_) {
    if (edge->count != count) edge->distances.repeat(distances, times, growth_of(*edge, state));
  }
  for (const auto [place, before] : counters_) *place += times * (*place - before);
  state.stack.add_work(times * work_);
  state.timeline.insert_iterations(first_iteration_, static_cast<std::int64_t>(times) * iterations_,
                                   times * work_);
}

}  // namespace tbda::engine
