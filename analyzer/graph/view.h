// A choice of what to look at: the whole program, one loop or one function, and whether its
// callees are folded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/graph/run.h"

namespace tbda::graph {

struct View {
  std::optional<LoopId> loop;
  std::string function;  // a name, with or without its scope, or a symbol; empty for any
  bool folds_calls = false;

  bool is_whole_program() const { return !loop && function.empty(); }
};

/// The part of a run that a view shows.
class Scope {
 public:
  /// Throws `Error` if the program has no such loop or function.
  Scope(const Run& run, View view);

  const View& view() const { return view_; }

  /// The outermost context on the path to this one that the view looks from, or `none`.
  Index root_of(Index context) const { return context == none ? none : roots_[context]; }

  /// Whether both ends of the edge lay within one execution of the loop or function.
  bool holds(const format::Edge& edge) const;

  /// The loops that are written within the view or ran within it, ascending.
  const std::vector<LoopId>& loops() const { return loops_; }

 private:
  bool is_root(Index context) const;
  bool is_written_within(LoopId id) const;

  const Run& run_;
  View view_;
  std::vector<bool> is_named_;  // by function
  std::vector<Index> roots_;    // by context
  std::vector<LoopId> loops_;
};

}  // namespace tbda::graph
