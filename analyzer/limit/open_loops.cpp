#include "analyzer/limit/open_loops.h"

namespace tbda::limit {
namespace {

/// Further back than this a pair is listed again, which changes no result.
constexpr std::size_t merged_pairs = 64;

}  // namespace

Watchlist::Watchlist(const graph::Run& run, const std::map<graph::LoopId, Tally>& tallies) {
  for (const auto& [loop, tally] : tallies) {
    for (std::uint32_t index = 0; index < tally.hazards().size(); ++index) {
      const analysis::Conflict& conflict = tally.hazards()[index].first();
      if (conflict.edge != nullptr) {
        const graph::ReferenceId source = run.access(conflict.edge->source).id;
        is_source_.resize(std::max<std::size_t>(is_source_.size(), source + 1));
        is_source_[source] = true;
        hazards_[{loop, source, run.access(conflict.edge->sink).id}] = index;
      } else if (!tally.constraints()[index].is_chain) {
        const auto state = states_.try_emplace(conflict.name, UINT32_MAX - states_.size()).first;
        hazards_[{loop, state->second, state->second}] = index;
      }
    }
  }
}

graph::ReferenceId Watchlist::id_of_state(std::string_view name) const {
  const auto found = states_.find(name);
  return found != states_.end() ? found->second : 0;
}

std::optional<std::uint32_t> Watchlist::hazard(graph::LoopId loop, graph::ReferenceId source,
                                               graph::ReferenceId sink) const {
  const auto found = hazards_.find({loop, source, sink});
  return found != hazards_.end() ? std::optional(found->second) : std::nullopt;
}

void OpenLoops::advance(std::uint64_t now) {
  loops_.back().invocation.starts.push_back(now - loops_.back().entry);
}

void OpenLoops::leave(std::uint64_t now, bool counts_iteration) {
  Loop loop = std::move(loops_.back());
  loops_.pop_back();
  Invocation& invocation = loop.invocation;
  if (!counts_iteration && invocation.iterations() > 0) invocation.starts.pop_back();
  invocation.starts.push_back(now - loop.entry);
  // The time of a recursive invocation is already within that of the outer one.
  if (std::ranges::count(loops_, loop.id, &Loop::id) > 0) return;
  if (const auto tally = tallies_.find(loop.id); tally != tallies_.end()) {
    tally->second.add(invocation);
  }
}

std::size_t OpenLoops::level_of(std::uint64_t time) const {
  return std::ranges::lower_bound(loops_, time, {}, &Loop::entry) - loops_.begin();
}

bool OpenLoops::is_carried(std::uint64_t time, std::size_t level) const {
  return level > 0 && time - loops_[level - 1].entry <= loops_[level - 1].invocation.starts.back();
}

std::size_t OpenLoops::carrier_key(std::uint64_t time) const {
  const std::size_t level = level_of(time);
  return 2 * level + (is_carried(time, level) ? 1 : 0);
}

void OpenLoops::relate(const Touch& source, const Touch& sink) {
  const std::size_t level = level_of(source.time);
  if (!is_carried(source.time, level)) return;
  Loop& loop = loops_[level - 1];
  const auto hazard = watchlist_.hazard(loop.id, source.reference, sink.reference);
  if (!hazard) return;

  const std::vector<double>& starts = loop.invocation.starts;
  const double source_end = source.time - loop.entry;
  const double sink_start = sink.time - 1 - loop.entry;
  const std::uint64_t from = std::ranges::lower_bound(starts, source_end) - starts.begin() - 1;
  const Pair pair{*hazard, from, loop.invocation.iterations(), sink_start - source_end, sink_start};
  std::vector<Pair>& pairs = loop.invocation.pairs;
  const auto oldest = pairs.rbegin() + std::min(pairs.size(), merged_pairs);
  for (auto other = pairs.rbegin(); other != oldest && other->sink == pair.sink; ++other) {
    if (other->constraint != pair.constraint || other->source != pair.source) continue;
    other->slack = std::min(other->slack, pair.slack);
    return;
  }
  pairs.push_back(pair);
}

}  // namespace tbda::limit
