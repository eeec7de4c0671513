// A choice of what to look at: the whole program, one loop or one function, and whether its
// callees are folded.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "analyzer/core/run.h"

namespace tbda::graph {

struct View {
  std::optional<LoopId> loop;
  std::string function;  // a name, with or without its scope, or a symbol; empty for any
  bool folds_calls = false;

  // Filters on what is listed.
  std::string file;  // a shell pattern for the end of a path; empty for any
  std::string kind;  // the name of a `format::Dependence`; empty for any
  double least_probability = 0;
  double most_probability = 1;

  bool is_whole_program() const { return !loop && function.empty(); }
  bool filters_edges() const {
    return !kind.empty() || least_probability > 0 || most_probability < 1;
  }
  bool has_filter() const { return !file.empty() || filters_edges(); }
};

/// The part of a run that a view shows.
class Scope {
 public:
  /// Throws `Error` if the program has no such loop, function or file.
  Scope(const Run& run, View view);

  const View& view() const { return view_; }

  /// The outermost context on the path to this one that the view looks from, or `none`.
  Index root_of(Index context) const { return context == none ? none : roots_[context]; }

  /// Whether both ends of the edge lay within one execution of the loop or function, and it passes
  /// the filters. One end in a matching file is enough.
  bool holds(const format::Edge& edge) const;

  /// The loops that are written within the view or ran within it, ascending. Under a filter on
  /// edges, only those that carry one that passes.
  const std::vector<LoopId>& loops() const { return loops_; }
  bool lists(LoopId id) const { return std::ranges::binary_search(loops_, id); }

  /// Leaves only the loops that pass the test, and the edges that they carry.
  void keep_loops(const std::function<bool(LoopId)>& test);

 private:
  void match_files();
  bool passes(const format::Edge& edge) const;
  bool passes(const Position& position) const;
  bool is_root(Index context) const;
  bool is_written_within(LoopId id) const;

  const Run& run_;
  View view_;
  std::vector<bool> is_named_;                           // by function
  std::vector<Index> roots_;                             // by context
  std::unordered_set<const format::SourceFile*> files_;  // those that match
  std::vector<LoopId> loops_;
  bool holds_only_carried_ = false;
};

}  // namespace tbda::graph
