#include "analyzer/core/view.h"

#include <fnmatch.h>

#include <algorithm>

#include "analyzer/core/frequency.h"
#include "analyzer/core/names.h"
#include "runtime/format/error.h"

namespace tbda::graph {
namespace {

/// `solve` also names `grid::Mesh::solve`, `solve<float>` and `solve(int)`.
bool is_named(const format::Function& function, const std::string& name) {
  if (std::ranges::count(function.symbols, name) > 0) return true;
  const std::string& full = function.name;
  for (auto at = full.find(name); at != std::string::npos; at = full.find(name, at + 1)) {
    const std::string_view after = std::string_view(full).substr(at + name.size());
    const bool is_last = after.empty() || ((after[0] == '<' || after[0] == '(') &&
                                           after.find(">::") == std::string_view::npos);
    if (is_last && (at == 0 || full[at - 1] == ':')) return true;
  }
  return false;
}

}  // namespace

Scope::Scope(const Run& run, View view) : run_(run), view_(std::move(view)) {
  const Program& program = run.program();
  if (view_.loop && !view_.function.empty()) throw Error("give --loop or --function, not both");
  if (view_.least_probability > view_.most_probability) {
    throw Error("--min-probability is above --max-probability");
  }
  if (!view_.file.empty()) match_files();
  if (view_.loop && !std::ranges::binary_search(program.listed_loops(), *view_.loop)) {
    throw Error("the profile has no loop " + std::to_string(*view_.loop) +
                "; `tbda report --all` lists the loops with their numbers");
  }
  for (const format::Function& function : run.profile().functions) {
    is_named_.push_back(!view_.function.empty() && is_named(function, view_.function));
  }
  if (!view_.function.empty() && std::ranges::count(is_named_, true) == 0) {
    throw Error("the profile has no function `" + view_.function +
                "`; check the name, and that its file was built with `tbda cc`");
  }

  std::vector<bool> ran_within(program.last_loop_id() + 1);
  for (Index index = 0; index < run.profile().contexts.size(); ++index) {
    const Index inherited = root_of(run.context(index).parent);
    roots_.push_back(inherited == none && is_root(index) ? index : inherited);
    const std::optional<LoopId> loop = run.loop_at(index);
    if (loop && roots_.back() != none) ran_within[*loop] = true;
  }
  std::vector<bool> carries(ran_within.size(), !view_.filters_edges());
  for (const format::Edge& edge : run.profile().edges) {
    const std::optional<LoopId> carrier = run.loop_at(edge.carrier);
    if (carrier && !carries[*carrier]) carries[*carrier] = holds(edge);
  }
  for (const LoopId id : program.listed_loops()) {
    if (!carries[id] || !passes(program.loop(id).position)) continue;
    if (ran_within[id] || is_written_within(id)) loops_.push_back(id);
  }
}

void Scope::keep_loops(const std::function<bool(LoopId)>& test) {
  std::erase_if(loops_, std::not_fn(test));
  holds_only_carried_ = true;
}

void Scope::match_files() {
  const std::string tail = "*/" + view_.file;
  for (const format::Function& function : run_.profile().functions) {
    for (const format::SourceFile& file : function.files) {
      const bool is_match = file.name == view_.file ||
                            fnmatch(view_.file.c_str(), file.path.c_str(), 0) == 0 ||
                            fnmatch(tail.c_str(), file.path.c_str(), 0) == 0;
      if (is_match) files_.insert(&file);
    }
  }
  if (files_.empty()) throw Error("the profile has no file that matches `" + view_.file + "`");
}

bool Scope::passes(const Position& position) const {
  return view_.file.empty() || files_.contains(position.file);
}

bool Scope::passes(const format::Edge& edge) const {
  const double probability =
      share(edge.sink_executions, run_.profile().sites[edge.sink].executions);
  return (view_.kind.empty() || view_.kind == name_of(edge.kind)) &&
         view_.least_probability <= probability && probability <= view_.most_probability &&
         (passes(run_.access(edge.source).position) || passes(run_.access(edge.sink).position));
}

bool Scope::holds(const format::Edge& edge) const {
  if (view_.has_filter() && !passes(edge)) return false;
  if (holds_only_carried_ && !lists(run_.loop_at(edge.carrier).value_or(0))) return false;
  if (view_.is_whole_program()) return true;
  const Index root = root_of(run_.access(edge.sink).context);
  if (root == none || root != root_of(run_.access(edge.source).context)) return false;
  if (view_.loop && root_of(edge.shared) != root) return false;
  return edge.carrier == none || root_of(edge.carrier) == root;
}

bool Scope::is_root(Index context) const {
  if (view_.loop) return run_.loop_at(context) == view_.loop;
  return view_.is_whole_program() || is_named_[run_.context(context).function];
}

bool Scope::is_written_within(LoopId id) const {
  const Program& program = run_.program();
  if (!view_.loop) return view_.is_whole_program() || is_named_[program.loop(id).function];
  std::optional<LoopId> at = id;
  while (at && at != view_.loop) at = program.loop(*at).parent;
  return at.has_value();
}

}  // namespace tbda::graph
