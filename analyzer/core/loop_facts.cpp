#include "analyzer/core/loop_facts.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

namespace tbda::graph {
namespace {

/// Finds the loops that may have been open while a context ran. Those are the loops on its path
/// and, as recursion is folded, the loops around each call that led back to that path.
class Surroundings {
 public:
  explicit Surroundings(const Run& run) : run_(run), reentries_(run.profile().contexts.size()) {
    for (const format::CallSite& site : run.profile().call_sites) {
      for (const Index target : site.recursions) reentries_[target].push_back(site.context);
    }
  }

  std::set<LoopId> loops_around(Index context) const {
    std::set<LoopId> loops;
    std::unordered_set<Index> seen;
    for (std::vector<Index> pending{context}; !pending.empty();) {
      const Index at = pending.back();
      pending.pop_back();
      if (at == none || !seen.insert(at).second) continue;
      if (const auto loop = run_.loop_at(at)) loops.insert(*loop);
      pending.push_back(run_.context(at).parent);
      pending.insert(pending.end(), reentries_[at].begin(), reentries_[at].end());
    }
    return loops;
  }

 private:
  const Run& run_;
  std::vector<std::vector<Index>> reentries_;  // by context: those whose calls led back to it
};

/// The work of each loop context without that of the loop contexts within it.
std::vector<std::uint64_t> own_work_by_context(const Run& run) {
  const std::vector<format::Context>& contexts = run.profile().contexts;
  std::vector<std::uint64_t> inner(contexts.size());
  std::vector<std::uint64_t> own(contexts.size());
  for (std::size_t index = contexts.size(); index-- > 0;) {
    const format::Context& context = contexts[index];
    own[index] = context.work - std::min(context.work, inner[index]);
    if (context.parent != none) {
      inner[context.parent] += context.is_loop() ? context.work : inner[index];
    }
  }
  return own;
}

}  // namespace

LoopTable::LoopTable(const Run& run) : facts_(run.program().last_loop_id() + 1) {
  add_nesting(run);
  add_contexts(run);
  add_opaque_calls(run);
  add_liveness(run);
  for (const format::Edge& edge : run.profile().edges) {
    if (const auto carrier = run.loop_at(edge.carrier)) facts_[*carrier].carried.push_back(&edge);
  }
}

void LoopTable::add_nesting(const Run& run) {
  inner_contexts_.resize(run.profile().contexts.size());
  std::vector<Index> innermost;  // by context: that of the loop that it is, or lies in
  for (const format::Context& context : run.profile().contexts) {
    const Index index = innermost.size();
    const Index around = context.parent != none ? innermost[context.parent] : none;
    if (context.is_loop() && around != none) inner_contexts_[around].push_back(index);
    innermost.push_back(context.is_loop() ? index : around);
  }
}

void LoopTable::add_contexts(const Run& run) {
  const std::vector<std::uint64_t> own_work = own_work_by_context(run);
  for (Index index = 0; index < run.profile().contexts.size(); ++index) {
    const std::optional<LoopId> loop = run.loop_at(index);
    if (!loop) continue;
    const format::Context& context = run.context(index);
    LoopFacts& facts = facts_[*loop];
    facts.contexts.push_back(index);
    facts.invocations += context.invocations;
    facts.iterations += context.iterations;
    facts.most_iterations = std::max(facts.most_iterations, context.most_iterations);
    facts.early_exits += context.early_exits;
    facts.unobserved += context.unobserved;
    facts.unwatched += context.unwatched;
    facts.longest_window = std::max(facts.longest_window, context.longest_window);
    if (std::ranges::count(run.open_loops(context.parent), *loop) == 0) facts.work += context.work;
    // Through recursion, two contexts on different paths can be open at once.
    facts.work = std::min(facts.work, run.profile().work);
    facts.own_work = std::min(facts.own_work + own_work[index], facts.work);
  }
}

void LoopTable::add_opaque_calls(const Run& run) {
  using Key = std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::string_view>;
  std::map<LoopId, std::map<Key, OpaqueCall>> calls;
  const Surroundings surroundings(run);
  for (const format::CallSite& site : run.profile().call_sites) {
    if (site.opaque_executions == 0) continue;
    const format::Call& call = run.function_of(site.context).calls[site.call];
    const Position position = run.shown_position(site.context, call.place);
    const Key key{position.file->path, position.line, position.column, call.callee};
    for (const LoopId loop : surroundings.loops_around(site.context)) {
      OpaqueCall& opaque = calls[loop].try_emplace(key, OpaqueCall{&call, position}).first->second;
      opaque.executions += site.opaque_executions;
    }
  }
  for (const auto& [loop, by_position] : calls) {
    for (const auto& [key, call] : by_position) facts_[loop].opaque_calls.push_back(call);
  }
}

void LoopTable::add_liveness(const Run& run) {
  const std::vector<format::Site>& sites = run.profile().sites;
  std::vector<Index> live_sites;
  for (Index index = 0; index < sites.size(); ++index) {
    const format::Site& site = sites[index];
    if ((site.live_in | site.live_out_last | site.live_out_earlier) != 0)
      live_sites.push_back(index);
  }
  const auto key = [&](Index site) {
    return std::pair(run.access(site).id, run.access(site).position.key());
  };
  std::ranges::stable_sort(live_sites, {}, key);

  for (const Index index : live_sites) {
    const format::Site& site = sites[index];
    const std::span<const LoopId> loops = run.open_loops(site.context);
    for (std::size_t level = 0; level < loops.size(); ++level) {
      const std::uint64_t bit = std::uint64_t{1} << std::min<std::size_t>(level, 63);
      if (((site.live_in | site.live_out_last | site.live_out_earlier) & bit) == 0) continue;
      std::vector<Liveness>& list = facts_[loops[loops.size() - 1 - level]].liveness;
      if (list.empty() || key(list.back().site) != key(index)) list.push_back({index});
      list.back().live_in |= (site.live_in & bit) != 0;
      list.back().live_out_last |= (site.live_out_last & bit) != 0;
      list.back().live_out_earlier |= (site.live_out_earlier & bit) != 0;
    }
  }
}

}  // namespace tbda::graph
