#include "gcc-plugin/analysis/program/symbols.h"

#include "gcc-plugin/analysis/places.h"

namespace tbda::plugin {
namespace {

std::uint64_t checksum_of_source(const char* file) {
  static std::map<std::string, std::uint64_t> checksums;
  const auto [found, is_new] = checksums.try_emplace(file != nullptr ? file : "");
  if (is_new) found->second = format::checksum_of_file(found->first);
  return found->second;
}

}  // namespace

std::string link_name(tree decl) {
  if (TREE_PUBLIC(decl)) return symbol_name(decl);
  // C and Fortran number their local statics through the unit.
  std::string name = lang_GNU_CXX() ? symbol_name(decl) : std::string(name_of(decl));
  if (name.empty()) name = std::to_string(DECL_UID(decl));
  const expanded_location at = expand_location(DECL_SOURCE_LOCATION(decl));
  // Two blocks of one function may each have a static of the same name.
  if (tree owner = decl_function_context(decl))
    return name + "@" + std::to_string(at.line) + ":" + std::to_string(at.column) + "@" +
           link_name(owner);
  const std::uint64_t checksum = checksum_of_source(at.file);
  return name + "@" + (checksum != 0 ? std::to_string(checksum) : main_input_filename);
}

bool has_other_name(tree variable) {
  symtab_node* node = symtab_node::get(variable);
  if (node == nullptr) return false;
  if (node->alias || node->has_aliases_p()) return true;
  // gfortran declares a module's variable anew for a procedure that uses it.
  const symtab_node* first =
      lang_GNU_Fortran() ? nullptr : symtab_node::get_for_asmname(DECL_ASSEMBLER_NAME(variable));
  return first != nullptr && first->next_sharing_asm_name != nullptr;
}

bool is_system_symbol(tree decl) {
  if (DECL_IN_SYSTEM_HEADER(decl) || (TREE_CODE(decl) == FUNCTION_DECL && fndecl_built_in_p(decl)))
    return true;
  if (!DECL_EXTERNAL(decl)) return false;
  const std::string symbol = symbol_name(decl);
  return std::ranges::any_of(
      std::array{"_gfortran_", "__cxa_", "__dso_handle", "__dynamic_cast", "__tbda_", "_Znw",
                 "_ZTVN10__cxxabiv1", "_ZTVSt", "_ZTVNSt", "_ZTTSt", "_ZTTNSt", "_Zna", "_Zdl",
                 "_Zda", "omp_", "MPI_", "mpi_", "ompi_"},
      [&](const char* prefix) { return symbol.starts_with(prefix); });
}

}  // namespace tbda::plugin
