#include "gcc-plugin/analysis/openmp/stack_use.h"

#include "gcc-plugin/analysis/locals.h"

namespace tbda::plugin::openmp {
namespace {

std::uint64_t bytes_of_aggregate(tree type) {
  return AGGREGATE_TYPE_P(type) ? std::max<std::int64_t>(int_size_in_bytes(type), 0) : 0;
}

/// A structure that is passed or returned by value gets a place that has no variable yet.
std::uint64_t most_bytes_for_call(const std::vector<gimple*>& statements) {
  std::uint64_t most = 0;
  for (gimple* statement : statements) {
    auto* call = dyn_cast<gcall*>(statement);
    if (call == nullptr || gimple_call_internal_p(call)) continue;
    std::uint64_t bytes =
        gimple_call_return_slot_opt_p(call) ? 0 : bytes_of_aggregate(gimple_call_return_type(call));
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i)
      bytes += bytes_of_aggregate(TREE_TYPE(gimple_call_arg(call, i)));
    most = std::max(most, bytes);
  }
  return most;
}

}  // namespace

std::uint64_t stack_bytes_of_function() {
  std::uint64_t bytes = most_bytes_for_call(all_statements());
  unsigned position = 0;
  tree decl = NULL_TREE;
  FOR_EACH_LOCAL_DECL(cfun, position, decl) {
    if (is_local_in_memory(decl)) bytes += tree_to_uhwi(DECL_SIZE_UNIT(decl));
  }
  return bytes;
}

std::uint64_t stack_bytes_of(const Candidate& loop) {
  std::set<tree> undeclared;  // temporaries, and the variables of inlined functions
  for (gimple* statement : loop.statements()) {
    for_each_variable(statement, [&](tree decl) {
      if (is_local_in_memory(decl) && !loop.scope().locals.contains(DECL_UID(decl)))
        undeclared.insert(decl);
    });
  }
  std::uint64_t bytes = loop.scope().local_bytes + most_bytes_for_call(loop.statements());
  for (tree decl : undeclared)
    bytes += loop.is_local(decl) ? tree_to_uhwi(DECL_SIZE_UNIT(decl)) : 0;
  return bytes;
}

}  // namespace tbda::plugin::openmp
