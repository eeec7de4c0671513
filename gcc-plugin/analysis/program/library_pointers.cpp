#include "gcc-plugin/analysis/program/library_pointers.h"

#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "runtime/format/pointers.h"

namespace tbda::plugin {
namespace {

bool is_byte(tree type) { return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) == CHAR_TYPE_SIZE; }

bool is_narrow_number(tree type) {
  return FLOAT_TYPE_P(type) || (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < POINTER_SIZE);
}

bool is_named(gcall* call, std::initializer_list<std::string_view> parts) {
  tree callee = gimple_call_fndecl(call);
  const std::string_view name = callee != NULL_TREE ? name_of(callee) : "";
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return name.find(part) != name.npos; });
}

bool takes_text(gcall* call) { return is_named(call, {"str", "printf", "scanf", "gets", "puts"}); }

}  // namespace

std::uint64_t reach_into(tree type) {
  type = strip_array_types(type);
  if (is_narrow_number(type) && (!is_byte(type) || TYPE_READONLY(type))) return 0;
  const bool is_closed = std::ranges::any_of(
      std::array{"basic_string", "basic_ios", "ios_base", "basic_istream", "basic_ostream",
                 "basic_ifstream", "basic_ofstream", "basic_fstream", "basic_istringstream",
                 "basic_ostringstream", "basic_stringstream"},
      [&](const char* name) { return is_library_class(type, name); });
  return is_closed && COMPLETE_TYPE_P(type) ? int_size_in_bytes(type) : format::whole_object;
}

std::uint64_t reach_of_argument(gcall* call, unsigned position) {
  tree callee = gimple_call_fndecl(call);
  if (callee == NULL_TREE) return format::whole_object;
  // MPI takes buffers of any type.
  const std::string symbol = symbol_name(callee);
  tree declared = chain_index(static_cast<int>(position), TYPE_ARG_TYPES(TREE_TYPE(callee)));
  tree type = symbol.starts_with("MPI_") || symbol.starts_with("mpi_")
                  ? TREE_TYPE(gimple_call_arg(call, position))
              : declared != NULL_TREE ? TREE_VALUE(declared)
                                      : void_type_node;
  return POINTER_TYPE_P(type) ? reach_into(TREE_TYPE(type)) : format::whole_object;
}

bool passes_pointers_as_characters(gcall* call, unsigned position) {
  tree callee = gimple_call_fndecl(call);
  if (callee == NULL_TREE || !is_system_symbol(callee)) return false;
  tree declared = chain_index(static_cast<int>(position), TYPE_ARG_TYPES(TREE_TYPE(callee)));
  tree passed = TREE_TYPE(origin_of({gimple_call_arg(call, position), call}).operand);
  return declared != NULL_TREE && POINTER_TYPE_P(TREE_VALUE(declared)) && POINTER_TYPE_P(passed) &&
         is_byte(TREE_TYPE(TREE_VALUE(declared))) &&
         !is_narrow_number(strip_array_types(TREE_TYPE(passed)));
}

bool moves_pointers(gcall* call, tree element) {
  if (is_byte(element)) return !takes_text(call);
  // A copy of bytes may run on from a real number into the members that follow it.
  return !SCALAR_FLOAT_TYPE_P(element) ||
         (!lang_GNU_Fortran() && is_named(call, {"mem", "bcopy", "read", "write"}));
}

bool passes_bytes_through_file(gcall* call, const Effects& effects) {
  return !takes_text(call) &&
         std::ranges::any_of(effects.references, [](const Reference& reference) {
           return reference.is_hidden && reference.variable == format::io_state;
         });
}

bool may_print_address(gcall* call) {
  bool has_pointer = false;
  bool has_format = false;
  for (unsigned i = 0; i < gimple_call_num_args(call) && is_named(call, {"printf"}); ++i) {
    tree argument = gimple_call_arg(call, i);
    if (!POINTER_TYPE_P(TREE_TYPE(argument))) continue;
    const char* text = c_getstr(argument);
    for (const char* at = text; at != nullptr && (at = strchr(at, '%')) != nullptr; ++at) {
      if (at[1 + strspn(at + 1, "0123456789$*#-+. ")] == 'p') return true;
    }
    has_format |= text != nullptr;
    has_pointer |= !is_byte(strip_array_types(TREE_TYPE(TREE_TYPE(argument))));
  }
  return has_pointer && !has_format;
}

}  // namespace tbda::plugin
