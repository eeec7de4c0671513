#include "gcc-plugin/analysis/openmp/unit.h"

#include "gcc-plugin/analysis/openmp/objects.h"
#include "gcc-plugin/analysis/openmp/option.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/parsed_loops.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin {
namespace openmp {
namespace {

constexpr std::size_t longest_item = 48;  // that fits a line of fixed form

std::string threadprivate(const std::string& item) {
  return (lang_GNU_Fortran() ? "!$omp threadprivate(" : "#pragma omp threadprivate(") + item + ")";
}

/// Whether its directive fits a line, and no macro would change that.
bool can_declare(std::string_view name, location_t place) {
  return name.size() <= longest_item && macro_among(place, {"omp", "threadprivate(", name}).empty();
}

/// Each procedure that declares one must say so, even if it never uses it.
void add_common_blocks(std::vector<format::ThreadDeclaration>& declarations) {
  std::map<std::string, format::ThreadDeclaration> blocks;
  std::set<std::string> refused;
  bool refuses_all = false;
  for (const std::string& path : files_of_unit()) {
    const text::FortranText& text = SourceText::of(path.c_str()).fortran();
    const auto makes_common = [](const std::string& macro) {
      return text::contains(text::lower_case(macro), "common");
    };
    refuses_all |= text.may_refuse_threadprivate() ||
                   std::ranges::any_of(text.macro_definitions(), makes_common);
    for (const auto& [name, lines] : text.places_for_threadprivate()) {
      // With another file's statement, a procedure may have two.
      if (blocks.contains(name) || !can_declare(name, UNKNOWN_LOCATION) ||
          std::ranges::count(lines, 0) > 0)
        refused.insert(name);
      for (const std::uint32_t line : lines)
        blocks[name].lines.push_back(
            {describe_file(path.c_str()), line, 1, {threadprivate("/" + name + "/")}, true});
    }
  }
  varpool_node* variable = nullptr;
  FOR_EACH_VARIABLE(variable) {
    if (refuses_all && DECL_COMMON(variable->decl))
      declarations.push_back({link_name(variable->decl)});
  }
  for (auto& [name, block] : blocks) {
    if (refuses_all || refused.contains(name)) block.lines.clear();
    declarations.push_back({name + "_", name, block.lines});
  }
}

bool is_in_initial_value(varpool_node* variable) {
  ipa_ref* use = nullptr;
  for (unsigned i = 0; variable->iterate_referring(i, use) != nullptr; ++i) {
    if (is_a<varpool_node*>(use->referring)) return true;
  }
  return is_behind_constant(variable->decl);
}

/// Where the directive can follow the variable's only declaration.
format::TextPosition place_after(tree decl, const expanded_location& at) {
  tree owner = decl_function_context(decl);
  const SourceText& source = SourceText::of(at.file);
  if (!lang_GNU_Fortran()) {
    const bool is_template =
        lang_GNU_CXX() && DECL_LANG_SPECIFIC(decl) != nullptr && DECL_USE_TEMPLATE(decl);
    const bool is_plain = !TREE_PUBLIC(decl) && !is_template &&
                          (owner == NULL_TREE || !is_in_template(owner)) &&
                          !TYPE_NEEDS_CONSTRUCTING(strip_array_types(TREE_TYPE(decl)));
    return is_plain ? source.c().end_of_declaration(
                          name_of(decl), {std::uint32_t(at.line), std::uint32_t(at.column)},
                          owner != NULL_TREE, !lang_GNU_CXX())
                    : format::TextPosition();
  }
  const std::uint32_t procedure = owner != NULL_TREE ? DECL_SOURCE_LINE(owner) : 0;
  const bool is_of_module =
      DECL_CONTEXT(decl) != NULL_TREE && TREE_CODE(DECL_CONTEXT(decl)) == NAMESPACE_DECL;
  const bool is_saved =
      owner != NULL_TREE && source.fortran().is_saved(procedure, at.line, name_of(decl));
  const bool has_own_name = !is_of_module || text::contains(symbol_name(decl), "_MOD_");
  return ((is_of_module && !source.fortran().has_protected()) || is_saved) && has_own_name &&
                 !is_descriptor(TREE_TYPE(decl))
             ? source.fortran().place_for_save(procedure, at.line)
             : format::TextPosition();
}

void add_variables(std::vector<format::ThreadDeclaration>& declarations) {
  varpool_node* variable = nullptr;
  FOR_EACH_VARIABLE(variable) {
    tree decl = variable->decl;
    if (TREE_PUBLIC(decl) && lang_GNU_Fortran() && is_in_initial_value(variable))
      declarations.push_back({link_name(decl)});
    const expanded_location at = expand_location(DECL_SOURCE_LOCATION(decl));
    if (!variable->definition || at.file == nullptr ||
        std::string_view(at.file) != main_input_filename || !is_users_variable(decl) ||
        DECL_EXTERNAL(decl) || DECL_COMMON(decl) || TREE_READONLY(decl) ||
        DECL_THREAD_LOCAL_P(decl) || variable->alias || variable->get_section() != nullptr ||
        !is_plain_data(TREE_TYPE(decl)) ||
        !can_declare(name_of(decl), DECL_SOURCE_LOCATION(decl)) || is_in_initial_value(variable))
      continue;
    if (const format::TextPosition place = place_after(decl, at)) {
      declarations.push_back({link_name(decl),
                              "",
                              {{describe_file(at.file),
                                place.line,
                                place.column,
                                {threadprivate(std::string(name_of(decl)))},
                                true}}});
    }
  }
}

std::vector<format::LoopMacros> macros_at_loops() {
  std::map<std::pair<std::uint64_t, std::vector<std::string>>, std::set<std::uint32_t>> loops;
  for (const location_t loop : parsed_loops()) {
    const expanded_location at = expand_location(loop);
    if (at.file != nullptr && !at.sysp)
      loops[{describe_file(at.file).checksum, lower_case_macros_at(loop)}].insert(at.line);
  }
  std::vector<format::LoopMacros> all;
  all.reserve(loops.size());
  for (const auto& [key, lines] : loops)
    all.push_back({key.first, {lines.begin(), lines.end()}, key.second});
  return all;
}

bool concerns_other_units(const format::OpenMpFunction& notes) {
  const format::Pointers& pointers = notes.pointers;
  if (lang_GNU_Fortran()) return !pointers.defined.empty() || !notes.no_build.empty();
  // A directive that another unit gives a header's loop is compiled here too.
  if (!notes.loop_macros.empty() || !notes.dropped_loops.empty()) return true;
  const auto moves_pointer = [](const format::PointerFlow& flow) {
    return flow.kind != format::PointerFlow::Kind::address;
  };
  return std::ranges::any_of(pointers.flows, moves_pointer) ||
         std::ranges::any_of(pointers.objects, &format::PointerObject::has_other_name);
}

}  // namespace
}  // namespace openmp

void note_unit(format::OpenMpFunction& notes) {
  PointerFlow(notes.pointers).add_shared_variables();
  if (lang_GNU_Fortran()) openmp::add_common_blocks(notes.thread_declarations);
  openmp::add_variables(notes.thread_declarations);
  if (!lang_GNU_Fortran()) notes.loop_macros = openmp::macros_at_loops();
  for (const location_t loop : loops_with_dropped_instances()) {
    const expanded_location at = expand_location(loop);
    if (at.file != nullptr && !at.sysp)
      notes.dropped_loops.push_back({describe_file(at.file).checksum, std::uint32_t(at.line)});
  }
}

std::optional<format::Function> describe_data_of_unit(format::Language language) {
  format::Function notes;
  notes.files = {describe_file(main_input_filename)};
  notes.name = "the data of " + notes.files[0].name;
  notes.symbols = {notes.name};
  notes.language = language;
  notes.location.line = 1;
  notes.openmp.pointers.nodes = format::outside_node + 1;
  notes.openmp.no_build = openmp::objection_to_comments();
  notes.openmp.has_threadprivate = SourceText::of(main_input_filename).has_threadprivate();
  note_unit(notes.openmp);
  if (!openmp::concerns_other_units(notes.openmp)) return std::nullopt;
  notes.identity = format::identity_of(notes);
  return notes;
}

}  // namespace tbda::plugin
