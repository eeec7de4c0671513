// A loop together with all that it calls, in the form that a proof takes.
#pragma once

#include "analyzer/link/compaction.h"
#include "analyzer/link/threadprivate.h"

namespace tbda::link {

class LinkedLoop {
 public:
  /// The loop must be free of a `no_directive`. The program must outlive it. `carrying` are the
  /// references at the ends of the edges that it carried in a run.
  LinkedLoop(const Program& program, Index function, Index loop, ColdCalls cold_calls,
             const std::set<Source>& carrying, AccessOrder order = AccessOrder::may_change);

  /// As `Draft` describes it. The loop keeps its index.
  const format::Function& function() const { return function_; }
  const format::OpenMpLoop& note() const { return function_.loops[loop_].openmp; }

  /// The program's references that one of `function` stands for.
  const std::vector<Source>& sources(Index reference) const { return sources_[reference]; }

  /// Whether an iteration may end the program, also by an exception that nothing catches.
  bool may_end_program() const { return may_end_program_; }

  const std::vector<format::AddedLines>& locks() const { return locks_; }

  /// The symbols of those that it names. Nothing if it has no model.
  const std::optional<std::set<std::string>>& globals() const { return globals_; }
  const std::vector<ThreadGlobal>& thread_globals() const { return thread_globals_; }

  const std::set<Index>& callees() const { return callees_; }
  bool has_cold_calls() const { return has_cold_calls_; }

  /// Leaves only the header. `reason` is to follow "although".
  void drop_model(const std::string& reason);

  /// Drops the overlaps that no call in the program can bring about, and finds the arrays that
  /// always start an object, and what is known of its size. False if that changes nothing.
  bool trust_callers();

 private:
  /// Returns them with those of their callees.
  format::Endings check_endings(format::Endings endings);
  void adopt(Draft draft);

  const Program& program_;
  Index own_function_;
  Index loop_;
  format::Function function_;
  std::vector<std::vector<Source>> sources_;
  std::vector<std::set<Pointer>> pointers_;  // for each array, those that lead into it
  std::vector<Pointer> base_pointers_;       // likewise
  std::vector<format::AddedLines> locks_;
  std::optional<std::set<std::string>> globals_;
  std::vector<ThreadGlobal> thread_globals_;
  std::set<Index> callees_;
  bool may_end_program_ = false;
  bool has_cold_calls_ = false;
};

}  // namespace tbda::link
