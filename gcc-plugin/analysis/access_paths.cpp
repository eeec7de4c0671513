#include "gcc-plugin/analysis/access_paths.h"

#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

using format::AccessPath;

bool lies_in_descriptor(tree place) {
  for (; handled_component_p(place); place = TREE_OPERAND(place, 0)) {
    if (is_descriptor(TREE_TYPE(TREE_OPERAND(place, 0)))) return true;
  }
  return false;
}

/// Whether the source has no name for the field.
bool is_hidden_field(tree field) {
  const std::string_view name = name_of(field);
  if (name.empty() || name.starts_with("_vptr")) return true;
  return name.starts_with('_') && !is_capture(field) &&
         (lang_GNU_Fortran() || DECL_IN_SYSTEM_HEADER(field));
}

Index parameter_number(tree decl) {
  Index number = 0;
  for (tree at = DECL_ARGUMENTS(current_function_decl); at != NULL_TREE; at = DECL_CHAIN(at)) {
    if (at == decl) return number;
    ++number;
  }
  return none;
}

/// Whether the register is a parameter's first value, or is only ever stepped from it.
bool is_as_given(tree name, std::unordered_set<tree>& seen) {
  if (TREE_CODE(name) != SSA_NAME) return false;
  if (SSA_NAME_IS_DEFAULT_DEF(name) || !seen.insert(name).second) return true;
  gimple* definition = SSA_NAME_DEF_STMT(name);
  const auto is_earlier_value = [&](tree from) {
    return TREE_CODE(from) == SSA_NAME && SSA_NAME_VAR(from) == SSA_NAME_VAR(name) &&
           is_as_given(from, seen);
  };
  if (auto* phi = dyn_cast<gphi*>(definition)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      if (!is_earlier_value(gimple_phi_arg_def(phi, i))) return false;
    }
    return true;
  }
  return is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == POINTER_PLUS_EXPR &&
         is_earlier_value(gimple_assign_rhs1(definition));
}

/// The field that holds all of so many bytes at the offset, or null.
tree field_around(tree record, std::int64_t offset, std::int64_t size) {
  for (tree field = TYPE_FIELDS(record); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL || !tree_fits_shwi_p(byte_position(field))) continue;
    const std::int64_t within = offset - int_byte_position(field);
    if (within >= 0 && within + size <= int_size_in_bytes(TREE_TYPE(field))) return field;
  }
  return NULL_TREE;
}

/// Each function appends the steps that lead to its operand.
class PathFinder {
 public:
  explicit PathFinder(bool spells_subscripts = false) : spells_subscripts_(spells_subscripts) {}

  void add_place(tree place) {
    if (DECL_P(place)) return add_variable(place, true);
    if (TREE_CODE(place) == SSA_NAME) return add_register(place);
    if (TREE_CODE(place) == MEM_REF) return add_pointee(place);
    if (!handled_component_p(place) && TREE_CODE(place) != WITH_SIZE_EXPR) return;
    add_place(TREE_OPERAND(place, 0));
    if (lies_in_descriptor(place)) return;
    if (TREE_CODE(place) == COMPONENT_REF) add_field(TREE_OPERAND(place, 1));
    if (TREE_CODE(place) == ARRAY_REF) path_.steps.push_back(element(TREE_OPERAND(place, 1), 1));
  }

  void add_target(tree pointer) {
    if (TREE_CODE(pointer) == ADDR_EXPR) return add_place(TREE_OPERAND(pointer, 0));
    if (TREE_CODE(pointer) != SSA_NAME || !visited_.insert(pointer).second) return;
    if (is_named(pointer)) {
      add_register(pointer);
      return add_indirection(TREE_TYPE(pointer));
    }
    gimple* definition = SSA_NAME_DEF_STMT(pointer);
    if (auto* phi = dyn_cast<gphi*>(definition)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi) && path_.steps.empty(); ++i)
        add_target(gimple_phi_arg_def(phi, i));
    } else if (gimple_assign_load_p(definition)) {
      add_place(gimple_assign_rhs1(definition));
      add_indirection(TREE_TYPE(gimple_assign_rhs1(definition)));
    } else if (is_gimple_assign(definition)) {
      add_target(gimple_assign_rhs1(definition));
      if (gimple_assign_rhs_code(definition) == POINTER_PLUS_EXPR)
        add_offset(gimple_assign_rhs2(definition), TREE_TYPE(TREE_TYPE(pointer)));
    }
  }

  /// A COMMON block, a closure and their like hold variables as members, so the path of one of
  /// those starts at that member.
  AccessPath starting_at(const std::string& variable) && {
    std::vector<std::string>& steps = path_.steps;
    const auto root = std::ranges::find(steps, variable);
    if (variable.empty() || root == steps.end()) return {};
    if (root == steps.begin() || is_of_this()) return std::move(path_);
    return {{root, steps.end()}};
  }

 private:
  static bool is_this(tree decl) {
    return decl != NULL_TREE && TREE_CODE(decl) == PARM_DECL && is_implied(decl) &&
           !lang_GNU_Fortran();
  }

  static bool is_named(tree name) {
    return !register_variable(name).empty() || is_this(SSA_NAME_VAR(name));
  }

  bool is_of_this() const { return path_.steps.front() == "this" && !has_captures_; }

  void add_variable(tree decl, bool is_given) {
    if (VAR_P(decl) && DECL_HAS_DEBUG_EXPR_P(decl)) return add_place(DECL_DEBUG_EXPR(decl));
    path_.steps.push_back(is_this(decl) ? "this" : variable_name(decl));
    if (is_given && TREE_CODE(decl) == PARM_DECL) path_.parameter = parameter_number(decl);
  }

  void add_register(tree name) {
    std::unordered_set<tree> seen;
    if (tree decl = SSA_NAME_VAR(name))
      add_variable(decl, TREE_CODE(decl) == PARM_DECL && is_as_given(name, seen));
  }

  void add_indirection(tree type) {
    const bool is_shown = TREE_CODE(type) == POINTER_TYPE && !lang_GNU_Fortran();
    path_.steps.emplace_back(is_shown ? AccessPath::pointer : AccessPath::reference);
  }

  void add_field(tree field) {
    has_captures_ |= is_capture(field);
    if (!is_hidden_field(field)) path_.steps.push_back(member_name(field));
  }

  void add_offset(tree bytes, tree type) {
    if (path_.steps.empty()) return;
    if (AccessPath::is_element(path_.steps.back())) {
      path_.steps.back() = AccessPath::element;
    } else {
      path_.steps.push_back(element(bytes, int_size_in_bytes(type)));
    }
  }

  /// Folding leaves only an offset of the members and elements within a variable.
  void add_pointee(tree place) {
    tree pointer = TREE_OPERAND(place, 0);
    add_target(pointer);
    std::int64_t offset = mem_ref_offset(place).force_shwi().coeffs[0];
    const std::int64_t size = int_size_in_bytes(TREE_TYPE(place));
    tree type = TREE_TYPE(TREE_TYPE(pointer));
    if (TREE_CODE(pointer) == ADDR_EXPR) {
      type = TREE_TYPE(TREE_OPERAND(pointer, 0));
    } else if (offset < 0 || (offset > 0 && offset >= int_size_in_bytes(type))) {
      return add_offset(ssize_int(offset), type);
    }
    while (size > 0 && !is_descriptor(type) && !types_compatible_p(type, TREE_TYPE(place))) {
      if (TREE_CODE(type) == ARRAY_TYPE && int_size_in_bytes(TREE_TYPE(type)) >= size) {
        type = TREE_TYPE(type);
        path_.steps.push_back(element(ssize_int(offset), int_size_in_bytes(type)));
        offset %= int_size_in_bytes(type);
        continue;
      }
      tree field = TREE_CODE(type) == RECORD_TYPE ? field_around(type, offset, size) : NULL_TREE;
      if (field == NULL_TREE) return;
      add_field(field);
      offset -= int_byte_position(field);
      type = TREE_TYPE(field);
    }
  }

  /// `offset` is the subscript times `scale`. Only a constant and a variable are spelled.
  std::string element(tree offset, std::int64_t scale) const {
    if (!spells_subscripts_ || scale <= 0) return std::string(AccessPath::element);
    while (TREE_CODE(offset) == SSA_NAME && register_variable(offset).empty()) {
      auto* definition = dyn_cast<gassign*>(SSA_NAME_DEF_STMT(offset));
      if (definition == nullptr) break;
      const tree_code code = gimple_assign_rhs_code(definition);
      if (code == MULT_EXPR && tree_fits_shwi_p(gimple_assign_rhs2(definition)) &&
          tree_to_shwi(gimple_assign_rhs2(definition)) == scale) {
        scale = 1;
      } else if (!CONVERT_EXPR_CODE_P(code) && code != SSA_NAME && code != INTEGER_CST) {
        break;
      }
      offset = gimple_assign_rhs1(definition);
    }
    if (TREE_CODE(offset) == INTEGER_CST)
      return "[" + std::to_string(std::int64_t(TREE_INT_CST_LOW(offset)) / scale) + "]";
    const bool is_variable = TREE_CODE(offset) == SSA_NAME && scale == 1;
    return "[" + (is_variable ? register_variable(offset) : "") + "]";
  }

  bool spells_subscripts_;
  bool has_captures_ = false;
  AccessPath path_;
  std::unordered_set<tree> visited_;
};

}  // namespace

AccessPath path_of(const Reference& reference) {
  if (reference.is_hidden) return {};
  PathFinder finder;
  if (reference.operand != NULL_TREE) {
    finder.add_place(reference.operand);
  } else {
    finder.add_target(reference.address);
  }
  AccessPath path = std::move(finder).starting_at(reference.variable);
  const bool can_be_followed = path.parameter != none && path.steps.size() > 1;
  if (can_be_followed || format::storage_name(path, lang_GNU_Fortran()) != reference.variable)
    return path;
  return {};
}

AccessPath path_of_argument(tree value, gcall* call, const std::string& variable) {
  PathFinder finder;
  if (!POINTER_TYPE_P(TREE_TYPE(value))) {
    finder.add_place(value);
  } else {
    tree data = lang_GNU_Fortran() ? described_data(copied_value(value), call) : NULL_TREE;
    finder.add_target(data != NULL_TREE ? data : value);
  }
  // `this` itself is no variable, though its members are.
  return std::move(finder).starting_at(variable.empty() && lang_GNU_CXX() ? "this" : variable);
}

std::string storage_name(const Reference& reference) {
  const AccessPath path = path_of(reference);
  return path.steps.empty() ? reference.variable : format::storage_name(path, lang_GNU_Fortran());
}

std::string describe_place(tree place) {
  // A model must tell the bounds and strides of one Fortran array apart.
  if (lies_in_descriptor(place)) {
    const std::string whole = describe_place(TREE_OPERAND(place, 0));
    if (TREE_CODE(place) == COMPONENT_REF)
      return (whole.empty() ? "" : whole + ".") + std::string(name_of(TREE_OPERAND(place, 1)));
    tree index = TREE_CODE(place) == ARRAY_REF ? TREE_OPERAND(place, 1) : NULL_TREE;
    return whole + "[" + (tree_fits_shwi_p(index) ? std::to_string(tree_to_shwi(index)) : "") + "]";
  }
  PathFinder finder(true);
  finder.add_place(place);
  const std::string variable = root_variable(place);
  const AccessPath path = std::move(finder).starting_at(variable);
  return path.steps.empty() ? variable : format::value_name(path, lang_GNU_Fortran());
}

}  // namespace tbda::plugin
