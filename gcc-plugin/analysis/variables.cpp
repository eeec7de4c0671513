#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

constexpr std::string_view result_prefix = "__result_";

/// The clones of a constructor have abstract origins too, but in the constructor itself.
bool is_from_accessor(tree decl) {
  return !is_global_var(decl) && DECL_ABSTRACT_ORIGIN(decl) != NULL_TREE &&
         DECL_CONTEXT(DECL_ORIGIN(decl)) != DECL_ORIGIN(current_function_decl);
}

/// A coroutine keeps its variables in a structure whose name ends in ".Frame" or ".frame".
bool is_in_frame(tree member) {
  tree frame = member != NULL_TREE ? TYPE_IDENTIFIER(DECL_CONTEXT(member)) : NULL_TREE;
  const std::string_view name = frame != NULL_TREE ? IDENTIFIER_POINTER(frame) : "";
  return name.ends_with(".Frame") || name.ends_with(".frame");
}

/// There a local has the two numbers of its scope after its name, as in "sum_1_2".
std::string_view without_scope(std::string_view name) {
  std::string_view rest = name;
  for (int numbers = 0; numbers < 2; ++numbers) {
    const std::size_t end = rest.find_last_not_of("0123456789");
    if (end + 1 == rest.size() || end == std::string_view::npos || rest[end] != '_') return name;
    rest = rest.substr(0, end);
  }
  return rest;
}

/// The capture that a register replaces, or null.
tree capture_in(tree decl) {
  if (!VAR_P(decl) || !DECL_HAS_DEBUG_EXPR_P(decl)) return NULL_TREE;
  tree part = DECL_DEBUG_EXPR(decl);
  return TREE_CODE(part) == COMPONENT_REF && is_capture(TREE_OPERAND(part, 1))
             ? TREE_OPERAND(part, 1)
             : NULL_TREE;
}

class RootFinder {
 public:
  /// `member` is the field through which the access leaves `expression`, if any.
  std::string find(tree expression, tree member) {
    if (handled_component_p(expression)) {
      const bool is_named =
          TREE_CODE(expression) == COMPONENT_REF && !name_of(TREE_OPERAND(expression, 1)).empty();
      if (is_named && is_host_variable(TREE_OPERAND(expression, 1))) {
        return member_name(TREE_OPERAND(expression, 1));
      }
      return find(TREE_OPERAND(expression, 0), is_named ? TREE_OPERAND(expression, 1) : member);
    }
    switch (TREE_CODE(expression)) {
      case ADDR_EXPR:
      case MEM_REF:
      case WITH_SIZE_EXPR:
        return find(TREE_OPERAND(expression, 0), member);
      case SSA_NAME:
        return find_behind(expression, member);
      default:
        return DECL_P(expression) ? name(expression, member) : "";
    }
  }

 private:
  static std::string name(tree decl, tree member) {
    if (tree capture = capture_in(decl)) {
      if (member_name(capture) != "this") return member_name(capture);
      return member != NULL_TREE ? member_name(member) : "";
    }
    if (is_capture(member) || is_in_frame(member) ||
        (member != NULL_TREE && is_implied(decl) && !is_from_accessor(decl))) {
      const std::string found = member_name(member);
      return found == "this" ? "" : found;
    }
    return variable_name(decl);
  }

  std::string find_behind(tree value, tree member) {
    if (!visited_.insert(value).second) return "";
    if (tree decl = SSA_NAME_VAR(value)) {
      if (std::string found = name(decl, member); !found.empty()) return found;
      // The storage of a variable-length array is a pointer named after it, as in "a.1".
      const std::string_view text = name_of(decl);
      if (gimple_alloca_call_p(SSA_NAME_DEF_STMT(value))) {
        return std::string(text.substr(0, text.find('.')));
      }
    }
    gimple* definition = SSA_NAME_DEF_STMT(value);
    if (auto* phi = dyn_cast<gphi*>(definition)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
        std::string found = find(gimple_phi_arg_def(phi, i), member);
        if (!found.empty()) return found;
      }
    } else if (is_gimple_assign(definition)) {
      tree from = gimple_assign_rhs1(definition);
      std::string found = find(from, REFERENCE_CLASS_P(from) ? NULL_TREE : member);
      // A lambda reaches the members of its object through the captured `this`.
      if (found.empty() && member != NULL_TREE && TREE_CODE(from) == COMPONENT_REF &&
          name_of(TREE_OPERAND(from, 1)) == "__this") {
        return std::string(name_of(member));
      }
      return found;
    } else if (is_gimple_call(definition) && gimple_call_fndecl(definition) != NULL_TREE &&
               name_of(gimple_call_fndecl(definition)) == "__errno_location") {
      return "errno";
    }
    return "";
  }

  std::unordered_set<tree> visited_;
};

}  // namespace

std::string member_name(tree member) {
  std::string_view name = name_of(member);
  if (is_capture(member)) name.remove_prefix(2);
  if (is_in_frame(member)) name = name.starts_with('_') ? "" : without_scope(name);
  return std::string(name);
}

tree whole_of(tree decl) {
  while (VAR_P(decl) && DECL_HAS_DEBUG_EXPR_P(decl)) {
    tree base = get_base_address(DECL_DEBUG_EXPR(decl));
    if (base == NULL_TREE || !DECL_P(base)) break;
    decl = base;
  }
  return decl;
}

bool is_capture(tree member) {
  tree closure = member != NULL_TREE ? TYPE_IDENTIFIER(DECL_CONTEXT(member)) : NULL_TREE;
  return closure != NULL_TREE && IDENTIFIER_ANON_P(closure) && lang_GNU_CXX() &&
         name_of(member).starts_with("__");
}

bool is_host_variable(tree member) {
  tree frame = TYPE_IDENTIFIER(DECL_CONTEXT(member));
  const std::string_view name = name_of(member);
  return frame != NULL_TREE && std::string_view(IDENTIFIER_POINTER(frame)).starts_with("FRAME.") &&
         !name.starts_with('_') && name.find('.') == std::string_view::npos;
}

bool is_nameless_variable(tree decl) {
  return lang_GNU_CXX() && VAR_P(decl) && name_of(decl).empty() && !is_from_accessor(decl) &&
         (DECL_DECOMPOSITION_P(decl) || ANON_AGGR_TYPE_P(TREE_TYPE(decl)));
}

bool is_implied(tree decl) {
  if (name_of(decl) == "this") return DECL_ARTIFICIAL(decl);
  return lang_GNU_Fortran() && RECORD_OR_UNION_TYPE_P(TREE_TYPE(decl)) &&
         TYPE_NAME(TREE_TYPE(decl)) == NULL_TREE;
}

bool is_users_variable(tree decl) {
  if (decl == NULL_TREE) return false;
  decl = whole_of(decl);
  const std::string_view name = name_of(decl);
  // Fortran marks some dummy arguments artificial; its own names all hold a dot or start with `_`.
  const bool is_dummy = lang_GNU_Fortran() && TREE_CODE(decl) == PARM_DECL &&
                        !name.starts_with('_') && name.find('.') == std::string_view::npos;
  // Nor does it mark the variables that its front end's resolver and optimiser make.
  if (lang_GNU_Fortran() &&
      (name.starts_with("_F.") || name.starts_with("__var_") || name.starts_with("_result_")))
    return false;
  return !name.empty() && (!DECL_ARTIFICIAL(decl) || is_dummy) && !is_from_accessor(decl);
}

std::string root_variable(tree expression) { return RootFinder().find(expression, NULL_TREE); }

tree described_data(tree descriptor_address, gimple* call) {
  if (TREE_CODE(descriptor_address) != ADDR_EXPR || !root_variable(descriptor_address).empty())
    return NULL_TREE;
  for (auto at = gsi_for_stmt(call); !gsi_end_p(at); gsi_prev(&at)) {
    tree member = gimple_assign_single_p(gsi_stmt(at)) ? gimple_get_lhs(gsi_stmt(at)) : void_node;
    if (TREE_CODE(member) == COMPONENT_REF && name_of(TREE_OPERAND(member, 1)) == "data" &&
        TREE_OPERAND(member, 0) == TREE_OPERAND(descriptor_address, 0)) {
      return gimple_assign_rhs1(gsi_stmt(at));
    }
  }
  return NULL_TREE;
}

std::string described_variable(tree descriptor_address, gimple* call) {
  tree data = described_data(descriptor_address, call);
  return root_variable(data != NULL_TREE ? data : descriptor_address);
}

std::string object_of(gcall* call) {
  std::array<std::set<std::string>, 2> names;  // of the objects that it may change, and the others
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    if (!POINTER_TYPE_P(TREE_TYPE(argument))) continue;
    tree type = TREE_TYPE(TREE_TYPE(argument));
    const std::string name = root_variable(argument);
    if (!name.empty())
      names.at(TYPE_READONLY(type) || !AGGREGATE_TYPE_P(type) ? 1 : 0).insert(name);
  }
  const std::set<std::string>& likeliest = names[0].empty() ? names[1] : names[0];
  return likeliest.size() == 1 ? *likeliest.begin() : "";
}

bool is_function_result(tree decl) {
  return lang_GNU_Fortran() && decl != NULL_TREE && name_of(decl).starts_with(result_prefix) &&
         !is_from_accessor(decl);
}

std::string variable_name(tree decl) {
  if (is_function_result(decl)) return std::string(name_of(decl).substr(result_prefix.size()));
  return is_users_variable(decl) ? std::string(name_of(whole_of(decl))) : "";
}

std::string register_variable(tree name) { return variable_name(SSA_NAME_VAR(name)); }

}  // namespace tbda::plugin
