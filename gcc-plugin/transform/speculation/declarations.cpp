#include "gcc-plugin/transform/speculation/declarations.h"

#include "gcc-plugin/transform/builder.h"

namespace tbda::plugin::speculation {
namespace {

tree runtime_type(const std::string& name) {
  tree size = size_type_node;
  tree pointer = ptr_type_node;
  if (name == "speculate") return function_type(uint64_type_node, std::vector(5, pointer));
  const std::map<std::string, std::vector<tree>> parameters{
      {"spec_load", {size, pointer, pointer, size}},
      {"spec_store", {size, pointer, pointer, size}},
      {"spec_move", {size, pointer, pointer, size}},
      {"spec_fill", {size, pointer, integer_type_node, size}},
      {"spec_defer", {pointer, pointer, pointer, size}},
      {"spec_poll", {}},
      {"spec_leave", {}}};
  return function_type(void_type_node, parameters.at(name));
}

}  // namespace

tree declare_speculative(tree origin, const std::vector<tree>& parameters, tree result) {
  tree decl = declare_function(origin, "speculative", parameters, result);
  // A run on stale data is no fault of the program's.
  DECL_ATTRIBUTES(decl) =
      tree_cons(get_identifier("no_sanitize"), build_all_ones_cst(unsigned_type_node), NULL_TREE);
  return decl;
}

tree runtime_function(const std::string& name) {
  // They are declared and used within one pass, so the garbage collector cannot take them between.
  static std::map<std::string, tree> declared;
  tree& decl = declared[name];
  if (decl == NULL_TREE) {
    decl = build_fn_decl(("__tbda_" + name).c_str(), runtime_type(name));
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_THIS_VOLATILE(decl) = name == "spec_leave";  // noreturn
  }
  return decl;
}

}  // namespace tbda::plugin::speculation
