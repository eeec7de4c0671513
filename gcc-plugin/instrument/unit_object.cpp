#include "gcc-plugin/instrument/unit_object.h"

#include "gcc-plugin/instrument/emitter.h"
#include "gcc-plugin/instrument/teams/calls.h"

namespace tbda::plugin {
namespace {

// The symbol table keeps it from the garbage collector.
tree defined_object = NULL_TREE;

tree declare_static(const char* name, tree type) {
  tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type);
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  TREE_STATIC(decl) = 1;
  TREE_ADDRESSABLE(decl) = 1;
  TREE_USED(decl) = 1;
  DECL_ARTIFICIAL(decl) = 1;
  DECL_IGNORED_P(decl) = 1;
  DECL_PRESERVE_P(decl) = 1;
  return decl;
}

/// Returns its address, as a word.
tree define_bytes(const char* name, const std::string& bytes, const char* section) {
  tree type = build_array_type_nelts(char_type_node, bytes.size());
  tree decl = declare_static(name, type);
  DECL_INITIAL(decl) = build_string(bytes.size(), bytes.data());
  TREE_TYPE(DECL_INITIAL(decl)) = type;
  TREE_READONLY(decl) = 1;
  // Without padding, the section is one unit's decl after another.
  SET_DECL_ALIGN(decl, BITS_PER_UNIT);
  DECL_USER_ALIGN(decl) = 1;
  set_decl_section_name(decl, section);
  varpool_node::add(decl);
  return fold_convert(uint64_type_node, build_fold_addr_expr(decl));
}

}  // namespace

tree declare_unit_object() {
  constexpr std::size_t words = sizeof(abi::Unit) / sizeof(abi::Word);
  return declare_static("__tbda_unit", build_array_type_nelts(uint64_type_node, words));
}

void define_unit_object(tree object, const format::Unit& notes,
                        std::span<const format::Script> scripts) {
  const std::string bytes = format::encode_unit(notes);
  const std::string script_bytes = format::encode_scripts(scripts);
  vec<constructor_elt, va_gc>* members = nullptr;
  for (tree member :
       {word(abi::version), word(0), word(bytes.size()),
        define_bytes("__tbda_notes", bytes, abi::notes_section), word(script_bytes.size()),
        scripts.empty() ? word(0) : define_bytes("__tbda_scripts", script_bytes, nullptr)}) {
    CONSTRUCTOR_APPEND_ELT(members, size_int(vec_safe_length(members)), member);
  }
  DECL_INITIAL(object) = build_constructor(TREE_TYPE(object), members);
  TREE_STATIC(DECL_INITIAL(object)) = 1;
  varpool_node::add(object);
  defined_object = object;
}

void build_unit_constructor() {
  if (defined_object == NULL_TREE) return;
  tree hook = declare_hook("__tbda_register", void_type_node, {ptr_type_node});
  tree calls = NULL_TREE;
  append_to_statement_list(build_call_expr(hook, 1, build_fold_addr_expr(defined_object)), &calls);
  append_to_statement_list(teams::set_up_call(), &calls);
  cgraph_build_static_cdtor('I', calls, MAX_RESERVED_INIT_PRIORITY - 1);
}

}  // namespace tbda::plugin
