// The directives that the program has already, and what its runs showed of each.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "analyzer/core/run.h"

namespace tbda::graph {

/// What an iteration leaves in such an array never reaches the iterations of another thread.
bool is_changed_firstprivate_array(const format::DataClause& clause);

struct GivenDirective {
  const format::Function* function = nullptr;
  const format::Directive* notes = nullptr;
  Position position;          // of its loop, if it has one
  std::vector<LoopId> loops;  // that it governs, the outermost first
  format::DirectiveRun run = {};
  std::vector<const format::Breach*> breaches = {};

  /// It is a loop whose iterations go to threads or tasks.
  bool has_threads() const { return !loops.empty() && notes->promise < format::Promise::lanes; }
};

class GivenDirectives {
 public:
  /// The run must outlive it.
  explicit GivenDirectives(const Run& run);

  /// Those of each function in the profile, which may hold several copies of one.
  const std::vector<GivenDirective>& all() const { return all_; }

  /// The OpenMP directive that governs the loop, or null.
  const GivenDirective* at(LoopId id) const;

  /// Whether the loop ran within a loop that has threads already, or around any such construct.
  bool is_within(LoopId id) const { return within_.contains(id); }
  bool is_around(LoopId id) const { return around_.contains(id); }

  /// Whether threads ran parts of it, or of its body, whose accesses no engine related.
  bool is_divided(LoopId id) const { return divided_.contains(id); }

 private:
  void add_directives(const Run& run);
  void add_nesting(const Run& run);

  std::vector<GivenDirective> all_;
  std::map<LoopId, std::size_t> by_loop_;
  std::set<LoopId> within_;
  std::set<LoopId> around_;
  std::set<LoopId> divided_;
};

}  // namespace tbda::graph
