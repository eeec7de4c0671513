#include "gcc-plugin/frontend/directives/trees.h"

namespace tbda::plugin::directives {
namespace {

std::vector<tree> open_constructs;

bool is_variable(tree node) {
  return VAR_P(node) || TREE_CODE(node) == PARM_DECL || TREE_CODE(node) == RESULT_DECL;
}

tree meaning_of(tree variable) {
  return DECL_HAS_VALUE_EXPR_P(variable) ? DECL_VALUE_EXPR(variable) : NULL_TREE;
}

/// C++ has conditional expressions and the like as targets.
void add_targets(tree place, std::unordered_set<tree>& variables) {
  if (place == NULL_TREE) return;
  if (is_variable(place)) {
    variables.insert(place);
    add_targets(meaning_of(place), variables);
  } else if (handled_component_p(place)) {
    add_targets(TREE_OPERAND(place, 0), variables);
  } else if (EXPR_P(place) && !REFERENCE_CLASS_P(place) && TREE_CODE(place) != CALL_EXPR) {
    for (int at = TREE_CODE(place) == COND_EXPR ? 1 : 0; at < TREE_OPERAND_LENGTH(place); ++at)
      add_targets(TREE_OPERAND(place, at), variables);
  }
}

/// An expression may be shared with code that keeps its variables, so it is copied where it
/// changes. Nodes that have an identity change in place.
class Substitution {
 public:
  explicit Substitution(const std::function<tree(tree)>& replacement) : replacement_(replacement) {}

  tree of(tree node) {
    if (node == NULL_TREE) return node;
    if (const auto known = results_.find(node); known != results_.end()) {
      changes_ += known->second != node ? 1 : 0;
      return known->second;
    }
    results_[node] = node;
    tree result = replacement_(node);
    if (result == NULL_TREE) result = rebuilt(node);
    changes_ += result != node ? 1 : 0;
    return results_[node] = result;
  }

 private:
  void change(tree& part) { part = of(part); }

  tree rebuilt(tree node) {
    if (is_variable(node)) return rebuilt_variable(node);
    switch (TREE_CODE(node)) {
      case STATEMENT_LIST:
        for (auto at = tsi_start(node); !tsi_end_p(at); tsi_next(&at)) change(*tsi_stmt_ptr(at));
        return node;
      case TREE_LIST:
        change(TREE_VALUE(node));
        change(TREE_CHAIN(node));
        return node;
      case TREE_VEC:
        for (int at = 0; at < TREE_VEC_LENGTH(node); ++at) change(TREE_VEC_ELT(node, at));
        return node;
      case CONSTRUCTOR:
        return rebuilt_constructor(node);
      case BIND_EXPR:
        for (tree local = BIND_EXPR_VARS(node); local != NULL_TREE; local = DECL_CHAIN(local))
          change_declaration(local);
        change(BIND_EXPR_BODY(node));
        return node;
      case DECL_EXPR:
        change_declaration(DECL_EXPR_DECL(node));
        return node;
      default:
        return EXPR_P(node) ? rebuilt_expression(node) : node;
    }
  }

  /// It may stand for a part of another, as a structured binding or a Cray pointee does.
  tree rebuilt_variable(tree variable) {
    tree meaning = meaning_of(variable);
    return of(meaning) != meaning ? of(meaning) : variable;
  }

  tree rebuilt_constructor(tree node) {
    tree result = node;
    for (unsigned at = 0; at < CONSTRUCTOR_NELTS(node); ++at) {
      tree value = of(CONSTRUCTOR_ELT(node, at)->value);
      if (value == CONSTRUCTOR_ELT(node, at)->value) continue;
      if (result == node) {
        result = copy_node(node);
        CONSTRUCTOR_ELTS(result) = vec_safe_copy(CONSTRUCTOR_ELTS(node));
        TREE_CONSTANT(result) = TREE_STATIC(result) = 0;
      }
      CONSTRUCTOR_ELT(result, at)->value = value;
    }
    return result;
  }

  tree rebuilt_expression(tree node) {
    const std::size_t changes_before = changes_;
    std::vector<tree> operands;
    operands.reserve(TREE_OPERAND_LENGTH(node));
    for (int at = 0; at < TREE_OPERAND_LENGTH(node); ++at)
      operands.push_back(of(TREE_OPERAND(node, at)));
    if (changes_ == changes_before) return node;

    const tree_code code = TREE_CODE(node);
    if (code == SAVE_EXPR && is_used_outside(node)) return node;
    if (code == INDIRECT_REF) {
      tree pointer = tree_strip_nop_conversions(operands[0]);
      if (TREE_CODE(pointer) == ADDR_EXPR &&
          TYPE_MAIN_VARIANT(TREE_TYPE(TREE_OPERAND(pointer, 0))) ==
              TYPE_MAIN_VARIANT(TREE_TYPE(node)))
        return TREE_OPERAND(pointer, 0);
    }
    const bool has_identity = code == SAVE_EXPR || code == TARGET_EXPR || STATEMENT_CLASS_P(node);
    tree result = has_identity ? node : copy_node(node);
    for (int at = 0; tree operand : operands) TREE_OPERAND(result, at++) = operand;
    TREE_CONSTANT(result) = 0;
    return result;
  }

  void change_declaration(tree decl) {
    if (VAR_P(decl) && !is_global_var(decl)) {
      change(DECL_INITIAL(decl));
      if (tree meaning = meaning_of(decl); of(meaning) != meaning)
        SET_DECL_VALUE_EXPR(decl, of(meaning));
    }
    // The sizes of variable-length arrays hold SAVE_EXPRs.
    for (tree type = TREE_TYPE(decl);
         type != NULL_TREE && (TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type));
         type = TREE_TYPE(type)) {
      if (TREE_CODE(type) != ARRAY_TYPE || TYPE_DOMAIN(type) == NULL_TREE) continue;
      of(TYPE_MAX_VALUE(TYPE_DOMAIN(type)));
      of(TYPE_SIZE(type));
      of(TYPE_SIZE_UNIT(type));
    }
  }

  /// Then it has its value already, as the row length of an array that is declared there does.
  static bool is_used_outside(tree saved) {
    bool is_used = false;
    const std::function<bool(tree)> visit = [&](tree node) {
      is_used |= node == saved;
      if (TREE_CODE(node) == DECL_EXPR) {
        for (tree type = TREE_TYPE(DECL_EXPR_DECL(node));
             type != NULL_TREE && (TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type));
             type = TREE_TYPE(type))
          for_each_node(TYPE_SIZE_UNIT(type), visit);
      }
      return true;
    };
    for (tree outer : Detached::surroundings()) for_each_node(outer, visit);
    return is_used;
  }

  const std::function<tree(tree)>& replacement_;
  std::unordered_map<tree, tree> results_;
  std::size_t changes_ = 0;
};

}  // namespace

Detached::Detached(tree* place) {
  open_constructs.push_back(std::exchange(*place, build_empty_stmt(UNKNOWN_LOCATION)));
}

Detached::~Detached() { open_constructs.pop_back(); }

std::vector<tree> Detached::surroundings() {
  std::vector<tree> code{DECL_SAVED_TREE(current_function_decl)};
  if (!open_constructs.empty())
    code.insert(code.end(), open_constructs.begin(), open_constructs.end() - 1);
  return code;
}

void Block::add(tree statement) {
  if (statement == NULL_TREE) return;
  protected_set_expr_location_if_unset(statement, location_);
  append_to_statement_list_force(statement, &statements_);
}

void Block::assign(tree target, tree value) {
  add(build2(MODIFY_EXPR, TREE_TYPE(target), target, fold_convert(TREE_TYPE(target), value)));
}

void Block::add_if(tree condition, tree statement) {
  if (statement == NULL_TREE || condition == NULL_TREE) return add(statement);
  add(build3(COND_EXPR, void_type_node, condition, statement, build_empty_stmt(location_)));
}

tree Block::declare(tree type, std::string_view name) {
  tree identifier = name.empty() ? NULL_TREE : get_identifier_with_length(name.data(), name.size());
  tree variable = build_decl(location_, VAR_DECL, identifier, type);
  DECL_CONTEXT(variable) = current_function_decl;
  DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = name.empty() ? 1 : 0;
  TREE_USED(variable) = 1;
  TREE_THIS_VOLATILE(variable) = TREE_SIDE_EFFECTS(variable) = TYPE_VOLATILE(type);
  suppress_warning(variable);
  DECL_CHAIN(variable) = std::exchange(variables_, variable);
  if (TREE_CODE(DECL_SIZE_UNIT(variable)) != INTEGER_CST)
    add(build1(DECL_EXPR, void_type_node, variable));
  return variable;
}

tree Block::keep(tree value) {
  value = tree_strip_any_location_wrapper(value);
  if (TREE_CODE(value) == INTEGER_CST) return value;
  tree variable = declare(TYPE_MAIN_VARIANT(TREE_TYPE(value)));
  assign(variable, value);
  return variable;
}

tree Block::declare_own(abi::Own what, tree type) {
  tree variable = declare(TYPE_MAIN_VARIANT(type), name_of_own(what));
  DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
  return variable;
}

tree Block::own(abi::Own what, tree serial_value) {
  serial_value = keep(serial_value);
  tree variable = declare_own(what, TREE_TYPE(serial_value));
  assign(variable, serial_value);
  return variable;
}

void Block::repeat(tree count, const std::function<void(tree)>& body) {
  count = keep(fold_convert(sizetype, count));
  tree index = declare(sizetype);
  tree top = create_artificial_label(location_);
  tree end = create_artificial_label(location_);
  assign(index, size_zero_node);
  add(build1(LABEL_EXPR, void_type_node, top));
  add_if(compare(GE_EXPR, index, count), build1(GOTO_EXPR, void_type_node, end));
  body(index);
  assign(index, build2(PLUS_EXPR, sizetype, index, size_one_node));
  add(build1(GOTO_EXPR, void_type_node, top));
  add(build1(LABEL_EXPR, void_type_node, end));
}

tree Block::finish() {
  if (statements_ == NULL_TREE) statements_ = alloc_stmt_list();
  tree scope = build3(BIND_EXPR, void_type_node, nreverse(variables_), statements_, NULL_TREE);
  TREE_SIDE_EFFECTS(scope) = 1;
  return scope;
}

tree constant(std::uint64_t value) { return build_int_cstu(uint64_type_node, value); }

tree compare(tree_code code, tree a, tree b) {
  return build2(code, boolean_type_node, a, fold_convert(TREE_TYPE(a), b));
}

tree dereference(tree pointer) {
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  tree place = build1(INDIRECT_REF, type, pointer);
  TREE_THIS_VOLATILE(place) = TYPE_VOLATILE(type);
  TREE_SIDE_EFFECTS(place) |= TYPE_VOLATILE(type);
  return place;
}

std::vector<tree> clauses_in(tree chain) {
  std::vector<tree> clauses;
  for (; chain != NULL_TREE; chain = OMP_CLAUSE_CHAIN(chain)) clauses.push_back(chain);
  return clauses;
}

tree find_clause(const std::vector<tree>& clauses, omp_clause_code code) {
  const auto has_code = [&](tree clause) { return OMP_CLAUSE_CODE(clause) == code; };
  const auto found = std::ranges::find_if(clauses, has_code);
  return found != clauses.end() ? *found : NULL_TREE;
}

void for_each_node(tree root, const std::function<bool(tree)>& visit) {
  using Visit = const std::function<bool(tree)>;
  const auto call_back = [](tree* node, int* goes_below, void* given) -> tree {
    if (TYPE_P(*node) || !(**static_cast<Visit**>(given))(*node)) *goes_below = 0;
    return NULL_TREE;
  };
  Visit* given = &visit;
  walk_tree_without_duplicates(&root, call_back, &given);
}

Mentions::Mentions(tree code) {
  std::unordered_set<tree> seen;
  const std::function<bool(tree)> visit = [&](tree node) {
    switch (TREE_CODE(node)) {
      case MODIFY_EXPR:
      case INIT_EXPR:
      case PREINCREMENT_EXPR:
      case PREDECREMENT_EXPR:
      case POSTINCREMENT_EXPR:
      case POSTDECREMENT_EXPR:
        add_targets(TREE_OPERAND(node, 0), written);
        break;
      case ADDR_EXPR:
        add_targets(TREE_OPERAND(node, 0), written);
        add_targets(TREE_OPERAND(node, 0), exposed);
        break;
      case CALL_EXPR:
        for (int at = 0; at < call_expr_nargs(node); ++at) {
          tree argument = tree_strip_nop_conversions(CALL_EXPR_ARG(node, at));
          if (is_variable(argument) && lang_hooks.decls.omp_privatize_by_reference(argument))
            exposed.insert(argument);
        }
        break;
      case ASM_EXPR:
        for (tree output = ASM_OUTPUTS(node); output != NULL_TREE; output = TREE_CHAIN(output))
          add_targets(TREE_VALUE(output), written);
        break;
      case DECL_EXPR:
        if (VAR_P(DECL_EXPR_DECL(node))) for_each_node(DECL_INITIAL(DECL_EXPR_DECL(node)), visit);
        break;
      default:
        if (is_variable(node) && seen.insert(node).second) all.push_back(node);
    }
    return true;
  };
  for_each_node(code, visit);
}

void mark_exposed(tree code) {
  for (tree variable : Mentions(code).exposed) {
    if (!lang_hooks.decls.omp_privatize_by_reference(variable)) TREE_ADDRESSABLE(variable) = 1;
  }
}

tree substitute(tree code, const std::function<tree(tree)>& replacement) {
  return Substitution(replacement).of(code);
}

tree substitute(tree code, const Replacements& replacements) {
  if (replacements.empty()) return code;
  return substitute(code, [&](tree node) {
    const auto found = replacements.find(node);
    return found != replacements.end() ? found->second : NULL_TREE;
  });
}

}  // namespace tbda::plugin::directives
