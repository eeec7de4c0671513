#include "analyzer/core/storage_names.h"

namespace tbda::graph {
namespace {

/// A context comes after its parent.
Index common_context(const Run& run, Index one, Index other) {
  while (one != other && one != none && other != none) {
    Index& later = one > other ? one : other;
    later = run.context(later).parent;
  }
  return one == other ? one : none;
}

}  // namespace

StorageName::StorageName(const format::Function& function, const format::Reference& reference)
    : owner_(&function), reference_(&reference), path_(reference.path) {}

bool StorageName::pass_to(const format::Function& caller, const format::Call& call) {
  if (path_.parameter >= call.reach.arguments.size()) return false;
  format::AccessPath joined = through_argument(call.reach.arguments[path_.parameter].path, path_);
  if (joined.steps.empty()) return false;
  path_ = std::move(joined);
  owner_ = &caller;
  return true;
}

std::string StorageName::text() const {
  if (path_.steps.empty()) return reference_->variable;
  return storage_name(path_, owner_->language == format::Language::fortran);
}

std::string storage_of(const format::Function& function, const format::Reference& reference) {
  return StorageName(function, reference).text();
}

StorageName storage_seen_from(const Run& run, Index site, Index body) {
  const Access& access = run.access(site);
  StorageName name(*access.function, *access.reference);
  bool has_arrived = false;
  for (Index callee = run.body_of(access.context);;) {
    has_arrived |= callee == body;
    if (has_arrived && !is_system(name.owner())) return name;
    const format::Call* call = run.passing_call(callee);
    if (call == nullptr) return name;
    callee = run.body_of(run.context(callee).parent);
    if (!name.pass_to(run.function_of(callee), *call)) return name;
  }
}

std::string storage_of(const Run& run, const format::Edge& edge) {
  const Index sink = run.access(edge.sink).context;
  Index around = edge.carrier;
  if (around == none) around = common_context(run, run.access(edge.source).context, sink);
  const Index body = run.body_of(around != none ? around : sink);
  for (const Index end : {edge.sink, edge.source}) {
    const StorageName name = storage_seen_from(run, end, body);
    std::string text = name.text();
    const bool is_library = is_system(name.owner()) ||
                            (run.access(end).own_position.is_system() && is_library_name(text));
    if (!is_library && !text.empty()) return text;
  }
  return std::string(run.variable(edge));
}

}  // namespace tbda::graph
