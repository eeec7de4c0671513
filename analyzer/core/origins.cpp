#include "analyzer/core/origins.h"

namespace tbda::analysis {

Origin origin_of(const graph::Run& run, format::Index site, format::Index body) {
  Origin origin{nullptr, true};
  format::Derivation from = run.access(site).reference->role.from;
  for (format::Index callee = run.body_of(run.access(site).context); callee != body;) {
    const format::Call* call = run.passing_call(callee);
    if (call == nullptr || from.parameter >= call->reach.arguments.size()) return {};
    origin = {&call->reach.arguments[from.parameter], origin.is_direct && from.is_direct};
    from = origin.argument->from;
    callee = run.body_of(run.context(callee).parent);
  }
  return origin;
}

}  // namespace tbda::analysis
