// The carried edges that never ran, grouped by the change of the source that would remove them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "analyzer/compare/comparison.h"

namespace tbda::analysis {

/// One kind of remedy in one function. A promise about one pointer seldom frees a loop, so those
/// that its loops need belong together.
struct RemedyGroup {
  format::Index function = 0;
  polyhedral::Remedy::Kind kind = polyhedral::Remedy::Kind::rule_out;
  std::set<std::string> subjects = {};
  std::uint64_t edges = 0;
  std::set<graph::LoopId> loops = {};  // those that carry them
  std::set<graph::LoopId> freed = {};  // of those, the ones that would then carry no edge
  bool needs_others = false;           // for some of these, other remedies must be applied too
  // Loops that run within one another count once.
  std::uint64_t work = 0;
  std::uint64_t freed_work = 0;
};

/// Those that free most work first, and then those whose loops hold most. Loops that never ran are
/// left out.
std::vector<RemedyGroup> group_remedies(const graph::Run& run, const Comparison& comparison);

/// "add restrict to the parameters `to` and `out`", with at most so many names.
std::string remedy_in_words(const graph::Program& program, const RemedyGroup& group,
                            std::size_t most);

/// The same for one edge. Empty if it has no remedy.
std::string remedy_in_words(const format::Function& function, const polyhedral::ComparedEdge& edge);

}  // namespace tbda::analysis
