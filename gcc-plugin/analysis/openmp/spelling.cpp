#include "gcc-plugin/analysis/openmp/spelling.h"

#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/parsed_loops.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

constexpr std::int64_t pointer_bytes = 8;

std::string as_postfix(const std::string& text) {
  return text.starts_with('*') || text.starts_with('&') || text.starts_with('(') ? "(" + text + ")"
                                                                                 : text;
}

std::string with_member(const std::string& whole, std::string_view member) {
  if (lang_GNU_Fortran()) return whole + "%" + std::string(member);
  if (whole.starts_with('*')) return as_postfix(whole.substr(1)) + "->" + std::string(member);
  return as_postfix(whole) + "." + std::string(member);
}

/// The class whose private members the current function may name.
bool is_own_class(tree type) {
  for (tree context = DECL_CONTEXT(current_function_decl);
       context != NULL_TREE && (TYPE_P(context) || TREE_CODE(context) == FUNCTION_DECL);
       context = TYPE_P(context) ? TYPE_CONTEXT(context) : DECL_CONTEXT(context)) {
    if (context == TYPE_MAIN_VARIANT(type)) return true;
  }
  return false;
}

/// Whether the unit uses a variable or a procedure of this name, perhaps from another file's
/// module.
bool has_symbol(std::string_view name) {
  symtab_node* node = nullptr;
  FOR_EACH_SYMBOL(node) {
    if (name_of(node->decl) == name) return true;
  }
  return false;
}

/// Whether the current function is in the namespace.
bool is_inside(tree space) {
  tree context = DECL_ORIGIN(current_function_decl);
  while (context != NULL_TREE && context != space) context = get_containing_scope(context);
  return context == space;
}

/// The pointers within the containers that keep their members to themselves.
std::optional<Spelled> within_container(const Spelled& whole, std::int64_t offset, tree type) {
  if (!POINTER_TYPE_P(type)) return std::nullopt;
  const std::int64_t size = int_size_in_bytes(whole.type);
  const std::string data = with_member(whole.text, "data()");
  if (is_library_class(whole.type, "vector") && size == 3 * pointer_bytes) {
    if (offset == 0) return Spelled{data, type, whole.may_trap, whole.text};
    const std::string end = "(" + data + " + " + with_member(whole.text, "size()") + ")";
    if (offset == pointer_bytes) return Spelled{end, type, whole.may_trap};
  } else if (is_library_class(whole.type, "unique_ptr") && size == pointer_bytes) {
    return Spelled{with_member(whole.text, "get()"), type, whole.may_trap};
  } else if (is_descriptor(whole.type) && offset == 0 && rank_of(whole.type) > 0) {
    return Spelled{"", type, whole.may_trap, whole.text, rank_of(whole.type)};
  }
  return std::nullopt;
}

/// gfortran keeps what a type inherits in a first component, which has the name of the parent type.
bool may_be_parent_component(tree field) {
  tree type = TREE_TYPE(field);
  return lang_GNU_Fortran() && field == TYPE_FIELDS(DECL_CONTEXT(field)) &&
         TREE_CODE(type) == RECORD_TYPE && TYPE_IDENTIFIER(type) == DECL_NAME(field);
}

/// Its arrays look allocatable but are not, and gfortran may take the kind of a component for 0.
bool has_type_parameters(tree type) {
  tree name = lang_GNU_Fortran() ? TYPE_IDENTIFIER(type) : NULL_TREE;
  return name != NULL_TREE && std::string_view(IDENTIFIER_POINTER(name)).starts_with("Pdt");
}

bool defines(gimple* statement, tree variable) {
  tree result = gimple_get_lhs(statement);
  if (is_a<gphi*>(statement)) result = gimple_phi_result(statement);
  return is_a<gasm*>(statement) ||
         (result != NULL_TREE && TREE_CODE(result) == SSA_NAME && SSA_NAME_VAR(result) == variable);
}

}  // namespace

bool is_member_variable(tree place) {
  if (!lang_GNU_Fortran() || TREE_CODE(place) != COMPONENT_REF) return false;
  tree whole = TREE_OPERAND(place, 0);
  if (TREE_CODE(whole) == MEM_REF && integer_zerop(TREE_OPERAND(whole, 1)) &&
      TREE_CODE(TREE_OPERAND(whole, 0)) == ADDR_EXPR)
    whole = TREE_OPERAND(TREE_OPERAND(whole, 0), 0);
  return is_host_variable(TREE_OPERAND(place, 1)) ||
         (VAR_P(whole) && is_implied(whole) && !is_descriptor(TREE_TYPE(whole)));
}

bool Speller::has_intrinsics(std::initializer_list<std::string_view> names) const {
  return std::ranges::none_of(names, [&](std::string_view name) {
    const bool is_extension = name == "loc" || name == "sizeof";
    const bool has_kind = name == "size" || name == "lbound" || name == "ubound";
    return look_up(loop_.scope(), name) || may_be_redefined(name) || is_macro(name, true) ||
           has_symbol(name) || (is_extension && !allows_gnu_fortran()) ||
           (has_kind && !arguments_of_option("-std=f95").empty());
  });
}

bool Speller::is_macro(std::string_view name, bool is_called) const {
  return plugin::is_macro(loop_.source().location, name, is_called);
}

bool Speller::is_declared(tree decl) const {
  return lang_GNU_Fortran() || precedes(DECL_SOURCE_LOCATION(decl), loop_.source().location);
}

bool Speller::keeps_name(std::string_view name) const {
  const expanded_location at = expand_location(loop_.source().location);
  return !may_be_renamed(name) && SourceText::of(at.file).fortran().knows_at_header(at.line, name);
}

/// The scopes lack constants, imported names and most associate names, and know no members of a
/// COMMON block or of a host's frame.
bool Speller::may_be_hidden(tree decl) const {
  if (!lang_GNU_Fortran()) return false;
  if (expansions_.may_have_brought(decl)) return true;
  if (!expansions_.may_exist() && loop_.scope().mentioned.contains(DECL_UID(decl))) return false;
  const expanded_location at = expand_location(loop_.source().location);
  const expanded_location declared = expand_location(DECL_SOURCE_LOCATION(decl));
  const bool is_own = look_up(loop_.scope(), name_of(decl)) == DECL_UID(decl) &&
                      declared.file != nullptr && std::string_view(declared.file) == at.file;
  const int after = is_own ? declared.line : DECL_SOURCE_LINE(current_function_decl);
  return SourceText::of(at.file).fortran().may_hide(after, at.line, name_of(decl));
}

std::string Speller::global_name(tree decl) const {
  std::string text(name_of(decl));
  if (lang_GNU_Fortran()) return keeps_name(text) ? text : "";
  // A mention proves that it is declared, but not that an array has its size by then.
  const bool is_mentioned =
      loop_.scope().mentioned.contains(DECL_UID(decl)) && TREE_CODE(TREE_TYPE(decl)) != ARRAY_TYPE;
  if (decl_function_context(decl) != NULL_TREE || !(is_mentioned || is_declared(decl))) return "";
  if (!lang_GNU_CXX()) return text;
  // The whole name is safe from `using`, from members and from other namespaces.
  if (DECL_LANG_SPECIFIC(decl) != nullptr && DECL_USE_TEMPLATE(decl)) return "";
  if (tree home = DECL_CONTEXT(decl); home != NULL_TREE && TREE_CODE(home) == NAMESPACE_DECL &&
                                      name_of(home).empty() && is_inside(home)) {
    // From outside, a library's name may hide it. What the loop itself says is right within.
    const bool is_plain =
        loop_.scope().mentioned.contains(DECL_UID(decl)) &&
        !SourceText::of(LOCATION_FILE(loop_.source().location)).c().qualifies(text);
    return is_plain ? text : "";
  }
  for (tree space = DECL_CONTEXT(decl);
       space != NULL_TREE && TREE_CODE(space) != TRANSLATION_UNIT_DECL;
       space = DECL_CONTEXT(space)) {
    if (TREE_CODE(space) != NAMESPACE_DECL) return "";
    if (name_of(space).empty() || name_of(space) == "::") continue;
    text.insert(0, std::string(name_of(space)) + "::");
  }
  return "::" + text;
}

std::string Speller::name(tree decl) const {
  std::string text(name_of(decl));
  const LoopScope& scope = loop_.scope();
  // The members of a parameter pack are numbered, as in "values#1".
  if (is_macro(text) || scope.statics.contains(text) || text::contains(text, "#") ||
      may_be_hidden(decl))
    return "";
  if (TREE_CODE(decl) == FIELD_DECL) return is_host_variable(decl) || keeps_name(text) ? text : "";
  if (is_function_result(decl)) return variable_name(decl);
  if (text == "this") return TREE_CODE(decl) == PARM_DECL ? text : "";
  if (!is_users_variable(decl) || is_optional(decl)) return "";
  if (const std::optional<unsigned> found = look_up(scope, text)) {
    // A clone of a constructor has copies of its variables, and C has one for each `extern`.
    return *found == DECL_UID(decl) ? text : "";
  }
  if (!is_global_var(decl)) return "";
  const bool is_hosts = lang_GNU_Fortran() && decl_function_context(decl) != NULL_TREE;
  return is_hosts ? text : global_name(decl);
}

/// Whether every way to the loop has this definition as the last one of its variable.
bool Speller::is_current(tree name) const {
  tree variable = SSA_NAME_VAR(name);
  std::unordered_set<basic_block> visited;
  for (std::vector<basic_block> pending{loop_.entry()->src}; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    if (!visited.insert(block).second) continue;
    if (block->index == ENTRY_BLOCK) {
      if (!SSA_NAME_IS_DEFAULT_DEF(name)) return false;
      continue;
    }
    std::vector<gimple*> statements = statements_of(block);
    for (gphi* phi : phis_of(block)) statements.insert(statements.begin(), phi);
    const auto last = std::find_if(statements.rbegin(), statements.rend(),
                                   [&](gimple* statement) { return defines(statement, variable); });
    if (last == statements.rend()) {
      for (edge jump : block->preds) pending.push_back(jump->src);
    } else if (*last != SSA_NAME_DEF_STMT(name)) {
      return false;
    }
  }
  return true;
}

std::optional<Spelled> Speller::named_register(tree name) const {
  tree variable = SSA_NAME_VAR(name);
  if (variable == counter_ || !is_current(name)) return std::nullopt;
  if (whole_of(variable) != variable) return place(DECL_DEBUG_EXPR(variable));
  const std::string text = this->name(variable);
  const bool is_closure = name_of(variable) == "__closure";
  if (text.empty() && !is_closure) return std::nullopt;
  return Spelled{text, TREE_TYPE(variable)};
}

std::optional<Spelled> Speller::difference(tree end, tree start) const {
  STRIP_NOPS(end);
  STRIP_NOPS(start);
  const std::optional<Spelled> last = address(end);
  const std::optional<Spelled> first = address(start);
  if (!last || !first) return std::nullopt;
  // Only the start of a container has one.
  const std::string container = value(start) ? value(start)->container : "";
  const bool is_whole =
      !container.empty() && last->text.ends_with(with_member(container, "size())"));
  return Spelled{"(" + last->text + " - " + first->text + ")", ptrdiff_type_node,
                 last->may_trap || first->may_trap, is_whole ? container : ""};
}

bool Speller::is_unchanged(gimple* load) const {
  tree from = gimple_assign_rhs1(load);
  return stores_.earliest_state(from, gimple_vuse(load)) ==
         stores_.earliest_state(from, loop_.memory_at_entry());
}

std::optional<Spelled> Speller::value(tree expression) const {
  if (TREE_CODE(expression) == MINUS_EXPR) {
    return difference(TREE_OPERAND(expression, 0), TREE_OPERAND(expression, 1));
  }
  if (TREE_CODE(expression) == ADDR_EXPR) {
    const std::optional<Spelled> object = place(TREE_OPERAND(expression, 0));
    if (!object) return std::nullopt;
    return Spelled{"&" + object->text, TREE_TYPE(expression), object->may_trap};
  }
  if (TREE_CODE(expression) != SSA_NAME) {
    const bool is_counter = counter_ != NULL_TREE && operand_equal_p(expression, counter_, 0);
    return is_counter || TREE_THIS_VOLATILE(expression) ? std::nullopt : place(expression);
  }
  tree variable = SSA_NAME_VAR(expression);
  gimple* definition = SSA_NAME_DEF_STMT(expression);
  const bool is_inside = loop_.contains(definition);
  if (variable != NULL_TREE && !is_inside &&
      (is_users_variable(variable) || SSA_NAME_IS_DEFAULT_DEF(expression))) {
    return named_register(expression);
  }
  if (!is_gimple_assign(definition)) return std::nullopt;
  tree from = gimple_assign_rhs1(definition);
  if (gimple_assign_load_p(definition))
    return is_unchanged(definition) ? value(from) : std::nullopt;
  const bool copies = gimple_assign_single_p(definition) ||
                      (gimple_assign_cast_p(definition) && POINTER_TYPE_P(TREE_TYPE(from)) &&
                       POINTER_TYPE_P(TREE_TYPE(expression)));
  return copies ? value(from) : std::nullopt;
}

std::optional<Spelled> Speller::target(tree pointer) const {
  if (tree origin = keeps_aliases_ ? pointer : copied_value(pointer);
      TREE_CODE(origin) == ADDR_EXPR) {
    if (std::optional<Spelled> object = place(TREE_OPERAND(origin, 0))) return object;
  }
  const std::optional<Spelled> spelled = value(pointer);
  if (!spelled || !POINTER_TYPE_P(spelled->type) || spelled->rank > 0) return std::nullopt;
  tree type = TREE_TYPE(spelled->type);
  const bool is_reference = TREE_CODE(spelled->type) == REFERENCE_TYPE;
  if (spelled->text.starts_with('&'))
    return Spelled{spelled->text.substr(1), type, spelled->may_trap};
  if (is_reference || spelled->text.empty() || lang_GNU_Fortran()) {
    // Fortran's dummy arrays are pointers that may be restrict, and its POINTERs never are.
    const bool is_valid = is_reference || spelled->text.empty() || TREE_CODE(type) == ARRAY_TYPE;
    return Spelled{spelled->text, type, spelled->may_trap || !is_valid};
  }
  return Spelled{"*" + spelled->text, type, spelled->may_trap || spelled->text != "this"};
}

std::optional<Spelled> Speller::address(tree pointer) const {
  const std::optional<Spelled> spelled = value(pointer);
  if (!spelled || spelled->text.empty()) return std::nullopt;
  std::string text = spelled->text;
  if (lang_GNU_Fortran()) {
    // It gives where a `c_ptr` lies, and for a descriptor where the elements do.
    tree target = POINTER_TYPE_P(spelled->type) ? TREE_TYPE(spelled->type) : void_type_node;
    if (VOID_TYPE_P(target) || is_descriptor(target) || !has_intrinsics({"loc"}))
      return std::nullopt;
    return Spelled{"loc(" + text.substr(text.starts_with('&') ? 1 : 0) + ")",
                   long_integer_type_node, spelled->may_trap};
  }
  if (TREE_CODE(spelled->type) == REFERENCE_TYPE && !text.starts_with('&')) text.insert(0, "&");
  tree type = TREE_TYPE(spelled->type);
  if (text.starts_with('&') && TREE_CODE(type) == ARRAY_TYPE) {
    text.erase(0, 1);
  } else if (text.starts_with('&') && lang_GNU_CXX() && RECORD_OR_UNION_TYPE_P(type)) {
    // A class may have an operator & of its own.
    text = "__builtin_addressof(" + text.substr(1) + ")";
  }
  return Spelled{"(long)" + text, long_integer_type_node, spelled->may_trap};
}

/// A component may be private, which gfortran's trees do not show. Outside the loop its own code
/// initialises and releases those too.
bool Speller::is_named_in_text(tree component) const {
  const auto find = [](tree* node, int*, void* wanted) {
    return *node == wanted ? *node : NULL_TREE;
  };
  const bool has_no_storage =
      !is_descriptor(TREE_TYPE(component)) && !POINTER_TYPE_P(TREE_TYPE(component));
  return std::ranges::any_of(all_statements(), [&](gimple* statement) {
    const bool may_be_users =
        loop_.contains(statement) || (has_no_storage && gimple_assign_load_p(statement) &&
                                      INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))));
    for (unsigned i = 0;
         may_be_users && inlined_from(statement) == NULL_TREE && i < gimple_num_ops(statement);
         ++i) {
      if (walk_tree(gimple_op_ptr(statement, i), find, component, nullptr) != NULL_TREE)
        return true;
    }
    return false;
  });
}

std::optional<Spelled> Speller::field_of(const Spelled& whole, tree field) const {
  std::string member(name_of(field));
  tree type = TREE_TYPE(field);
  if (is_capture(field)) {
    // The body of a lambda names its own captures, and nothing else can.
    member.erase(0, 2);
    const bool is_usable = whole.text.empty() && !is_macro(member) &&
                           !text::contains(member, "#") &&
                           (member != "this" || POINTER_TYPE_P(type));
    return is_usable ? std::optional(Spelled{member, type}) : std::nullopt;
  }
  if (lang_GNU_Fortran() && member == "_data" && POINTER_TYPE_P(type))
    return Spelled{whole.text, build_reference_type(TREE_TYPE(type)), true};
  if (has_type_parameters(DECL_CONTEXT(field))) return std::nullopt;
  const bool is_hidden =
      (TREE_PRIVATE(field) || TREE_PROTECTED(field)) && !is_own_class(whole.type);
  // A member of a base class may be hidden, or the base private.
  if (member.empty() || whole.text.empty() || DECL_ARTIFICIAL(field) || is_macro(member) ||
      (lang_GNU_CXX() && is_hidden) || (lang_GNU_Fortran() && !is_named_in_text(field)) ||
      !(is_declared(field) || is_own_class(whole.type) || is_in_template()) ||
      TREE_THIS_VOLATILE(field) ||
      (member.starts_with('_') && (lang_GNU_Fortran() || DECL_IN_SYSTEM_HEADER(field)))) {
    return std::nullopt;
  }
  // The parent type may be private, so its component is named only where the text does so.
  if (const expanded_location at = expand_location(loop_.source().location);
      may_be_parent_component(field) &&
      !SourceText::of(at.file).fortran().selects_component(DECL_SOURCE_LINE(current_function_decl),
                                                           at.line, member)) {
    if (is_in_fortran_macro(member)) return std::nullopt;
    return Spelled{whole.text, type, whole.may_trap};
  }
  return Spelled{with_member(whole.text, member), type, whole.may_trap};
}

std::optional<Spelled> Speller::member_at(Spelled whole, std::int64_t offset, tree type) const {
  const bool are_pointers = POINTER_TYPE_P(whole.type) && POINTER_TYPE_P(type);
  if (offset == 0 && (are_pointers || types_compatible_p(whole.type, type))) {
    if (!whole.text.empty()) return whole;
  }
  if (auto pointer = within_container(whole, offset, type)) {
    const auto is_hidden = [&](const char* method) { return is_macro(method, true); };
    return std::ranges::any_of(std::array{"data", "size", "get"}, is_hidden) ? std::nullopt
                                                                             : pointer;
  }
  if (TREE_CODE(whole.type) == ARRAY_TYPE && !lang_GNU_Fortran() && offset >= 0) {
    tree element = TREE_TYPE(whole.type);
    const std::int64_t size = int_size_in_bytes(element);
    if (size <= 0) return std::nullopt;
    const bool is_within = offset < int_size_in_bytes(whole.type);
    return member_at({as_postfix(whole.text) + "[" + std::to_string(offset / size) + "]", element,
                      whole.may_trap || !is_within},
                     offset % size, type);
  }
  if (lang_GNU_Fortran() && declared_rank(whole.type) == 1 && offset >= 0 &&
      offset < int_size_in_bytes(whole.type) && has_intrinsics({"lbound"})) {
    const std::int64_t size = int_size_in_bytes(TREE_TYPE(whole.type));
    const std::string step = offset < size ? "" : " + " + std::to_string(offset / size);
    return member_at({whole.text + "(lbound(" + whole.text + ", 1)" + step + ")",
                      TREE_TYPE(whole.type), whole.may_trap},
                     offset % size, type);
  }
  if (TREE_CODE(whole.type) != RECORD_TYPE || is_descriptor(whole.type)) return std::nullopt;
  for (tree field = TYPE_FIELDS(whole.type); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL || DECL_BIT_FIELD_TYPE(field) != NULL_TREE ||
        !tree_fits_shwi_p(byte_position(field))) {
      continue;
    }
    const std::int64_t within = offset - int_byte_position(field);
    if (within < 0 || within >= int_size_in_bytes(TREE_TYPE(field))) continue;
    const std::optional<Spelled> member = field_of(whole, field);
    if (auto found = member ? member_at(*member, within, type) : std::nullopt) return found;
  }
  return std::nullopt;
}

std::optional<Spelled> Speller::place(tree memory) const {
  std::int64_t offset = 0;
  tree base = memory;
  for (; handled_component_p(base) && !is_member_variable(base); base = TREE_OPERAND(base, 0)) {
    poly_int64 outer = 0;
    poly_int64 inner = 0;
    if (contains_bitfld_component_ref_p(base) ||
        get_addr_base_and_unit_offset(base, &outer) == NULL_TREE) {
      return std::nullopt;
    }
    get_addr_base_and_unit_offset(TREE_OPERAND(base, 0), &inner);
    offset += outer.coeffs[0] - inner.coeffs[0];
  }
  std::optional<Spelled> whole;
  if (TREE_CODE(base) == MEM_REF) {
    offset += mem_ref_offset(base).force_shwi().coeffs[0];
    whole = target(TREE_OPERAND(base, 0));
    // What a pointer leads to may be an array, of which this is a later element.
    const std::int64_t size = whole ? int_size_in_bytes(whole->type) : 0;
    if (whole && whole->text.starts_with('*') && size > 0 && offset >= size) {
      whole->text = as_postfix(whole->text.substr(1)) + "[" + std::to_string(offset / size) + "]";
      offset %= size;
    }
  } else if (DECL_P(base) || is_member_variable(base)) {
    const std::string text = name(DECL_P(base) ? base : TREE_OPERAND(base, 1));
    // A host's dummy argument may be absent.
    const bool may_be_absent = !DECL_P(base) && TREE_CODE(TREE_TYPE(base)) == POINTER_TYPE &&
                               !TYPE_RESTRICT(TREE_TYPE(base));
    if (!text.empty() && !may_be_absent) whole = Spelled{text, TREE_TYPE(base)};
  }
  return whole ? member_at(*whole, offset, TREE_TYPE(memory)) : std::nullopt;
}

}  // namespace tbda::plugin::openmp
