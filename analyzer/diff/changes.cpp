#include "analyzer/diff/changes.h"

#include <algorithm>
#include <set>

#include "analyzer/core/names.h"
#include "analyzer/diff/matching.h"

namespace tbda::analysis {
namespace {

ChangeKind kind_of(const Findings& before, const Findings& after, bool was_partial) {
  if (before.verdict == after.verdict) return ChangeKind::unchanged;
  if (before.verdict == Verdict::parallel) {
    return after.conflicts.empty() ? ChangeKind::unchecked : ChangeKind::regressed;
  }
  if (was_partial && before.conflicts.empty() && !after.conflicts.empty()) {
    return ChangeKind::unchecked;
  }
  if (after.verdict == Verdict::parallel && !before.conflicts.empty()) return ChangeKind::improved;
  return ChangeKind::changed;
}

std::set<std::string_view> opaque_callees(const graph::Run& run) {
  std::set<std::string_view> symbols;
  for (const format::CallSite& site : run.profile().call_sites) {
    if (site.opaque_executions > 0)
      symbols.insert(run.function_of(site.context).calls[site.call].symbol);
  }
  return symbols;
}

/// Whether one of these functions has led to the loop.
bool has_run_below(const Verdicts& verdicts, LoopId id, const std::set<std::string_view>& symbols) {
  const graph::Run& run = verdicts.run();
  for (const format::Index context : verdicts.facts()[id].contexts) {
    for (format::Index at = context; at != format::none; at = run.context(at).parent) {
      const auto is_among = [&](const std::string& symbol) { return symbols.contains(symbol); };
      if (std::ranges::any_of(run.function_of(at).symbols, is_among)) return true;
    }
  }
  return false;
}

}  // namespace

std::size_t Changes::count(ChangeKind kind) const {
  return std::ranges::count(loops, kind, &Change::kind);
}

bool Changes::passes() const {
  return count(ChangeKind::regressed) + count(ChangeKind::unchecked) == 0 && gaps().empty();
}

Changes find_changes(const Verdicts& before, const Verdicts& after, const graph::Scope& scope) {
  const graph::Program& earlier = before.run().program();
  const std::map<LoopId, LoopId> matches = match_loops(earlier, after.run().program());
  const bool was_partial = !before.run().profile().gaps.empty();
  Changes changes{before, after, {}};
  std::set<LoopId> left(earlier.listed_loops().begin(), earlier.listed_loops().end());
  for (const LoopId id : scope.loops()) {
    if (const auto match = matches.find(id); match != matches.end()) {
      changes.loops.push_back(
          {kind_of(before[match->second], after[id], was_partial), match->second, id});
      left.erase(match->second);
    } else {
      changes.loops.push_back({ChangeKind::added, std::nullopt, id});
    }
  }
  if (scope.view().is_whole_program() && !scope.view().has_filter()) {
    const std::set<std::string_view> unseen = opaque_callees(after.run());
    for (const LoopId id : left) {
      const bool may_be_hidden =
          before[id].verdict == Verdict::parallel && has_run_below(before, id, unseen);
      changes.loops.push_back(
          {may_be_hidden ? ChangeKind::unchecked : ChangeKind::removed, id, std::nullopt});
    }
  }
  std::ranges::stable_sort(changes.loops, {}, &Change::kind);
  return changes;
}

std::string_view name_of(ChangeKind kind) {
  return graph::pick(kind, "regressed", "unchecked", "improved", "changed", "added", "removed",
                     "unchanged");
}

}  // namespace tbda::analysis
