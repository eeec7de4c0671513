#include "analyzer/core/origins.h"

#include <algorithm>

namespace tbda::analysis {

using format::Index;

Origins::Origins(const graph::Run& run) : run_(run), is_reentered_(run.profile().contexts.size()) {
  for (const format::CallSite& site : run.profile().call_sites) {
    for (const Index target : site.recursions) is_reentered_[target] = true;
  }
}

Index Origins::body_of(Index context) const {
  while (run_.context(context).is_loop()) context = run_.context(context).parent;
  return context;
}

Origin Origins::of(Index site, Index body) const {
  Origin origin{nullptr, true};
  format::Derivation from = run_.access(site).reference->role.from;
  for (Index callee = body_of(run_.access(site).context); callee != body;) {
    const format::Call* call = run_.opening_call(callee);
    if (call == nullptr || is_reentered_[callee] ||
        from.parameter >= call->reach.arguments.size()) {
      return {};
    }
    // A callback, as that of `qsort`, does not get the arguments of the call.
    const std::vector<std::string>& symbols = run_.function_of(callee).symbols;
    if (!call->symbol.empty() && std::ranges::count(symbols, call->symbol) == 0) return {};
    origin = {&call->reach.arguments[from.parameter], origin.is_direct && from.is_direct};
    from = origin.argument->from;
    callee = body_of(run_.context(callee).parent);
  }
  return origin;
}

}  // namespace tbda::analysis
