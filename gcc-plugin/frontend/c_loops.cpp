// Labels the loop statements of C and C++:
//
//   tested at the top     begin: for (; test; step, head:) { body: ... }     end:
//   tested at the bottom  begin: do { head: body: ... tail: } while (test);  end:
//   never tested          begin: for (; ; step, close:) { head: body: ... }

#include "gcc-plugin/frontend/loop_labels.h"
#include "gcc-plugin/frontend/parsed_loops.h"

// clang-format off
#include <tree-nested.h>
// clang-format on

// The compilers of other languages load the plugin too.
extern tree fold_for_warn(tree) __attribute__((weak));  // NOLINT(readability-redundant-declaration)

namespace tbda::plugin {
namespace {

using format::LoopForm;

struct LoopStatement {
  LoopForm form;
  tree* test;
  tree* body;
  tree step = NULL_TREE;
};

/// C++ initialises arrays with a `for` on a nameless counter.
bool is_made_by_compiler(tree test) {
  while (test != NULL_TREE && TREE_CODE(test) == CLEANUP_POINT_EXPR) test = TREE_OPERAND(test, 0);
  if (test == NULL_TREE || !COMPARISON_CLASS_P(test)) return false;
  tree counter = TREE_OPERAND(test, 0);
  return VAR_P(counter) && DECL_ARTIFICIAL(counter) && name_of(counter).empty();
}

std::optional<LoopStatement> as_loop(tree statement) {
  switch (TREE_CODE(statement)) {
    case FOR_STMT:
      return LoopStatement{
          is_made_by_compiler(FOR_COND(statement)) ? LoopForm::implicit : LoopForm::for_loop,
          &FOR_COND(statement), &FOR_BODY(statement), FOR_EXPR(statement)};
    case WHILE_STMT:
      return LoopStatement{LoopForm::while_loop, &WHILE_COND(statement), &WHILE_BODY(statement)};
    case DO_STMT:
      return LoopStatement{LoopForm::do_while_loop, &DO_COND(statement), &DO_BODY(statement)};
    default:
      return std::nullopt;
  }
}

std::optional<bool> constant_value(tree test) {
  if (test == NULL_TREE) return true;
  if (TREE_SIDE_EFFECTS(test)) return std::nullopt;
  tree value = fold_for_warn(test);
  if (TREE_CODE(value) != INTEGER_CST) return std::nullopt;
  return !integer_zerop(value);
}

tree sequence(std::initializer_list<tree> statements) {
  tree list = alloc_stmt_list();
  for (tree statement : statements) append_to_statement_list_force(statement, &list);
  return list;
}

/// C++ turns `while (T x = f())` into `while (true) { T x = f(); if (!x) break; ... }`, with the
/// `if` and the `break` at one location. Returns the place of that `if`.
std::optional<tree_stmt_iterator> find_declared_test(tree body) {
  if (body == NULL_TREE) return std::nullopt;
  if (TREE_CODE(body) == BIND_EXPR) return find_declared_test(BIND_EXPR_BODY(body));
  if (TREE_CODE(body) == CLEANUP_STMT) return find_declared_test(CLEANUP_BODY(body));
  if (TREE_CODE(body) != STATEMENT_LIST) return std::nullopt;
  for (tree_stmt_iterator at = tsi_start(body); !tsi_end_p(at); tsi_next(&at)) {
    tree statement = tsi_stmt(at);
    if (TREE_CODE(statement) == CLEANUP_STMT) return find_declared_test(statement);
    if (TREE_CODE(statement) != IF_STMT) continue;
    tree jump = expr_last(THEN_CLAUSE(statement));
    const bool is_test = jump != NULL_TREE && TREE_CODE(jump) == BREAK_STMT &&
                         EXPR_LOCATION(jump) == EXPR_LOCATION(statement);
    return is_test ? std::optional(at) : std::nullopt;
  }
  return std::nullopt;
}

template <class Test>
tree find_node(tree root, Test test) {
  const auto visit = [](tree* node, int*, void* data) {
    return (*static_cast<Test*>(data))(*node) ? *node : NULL_TREE;
  };
  return walk_tree_without_duplicates(&root, visit, &test);
}

/// The variable of a range-for is new in each iteration, but GCC gives it the scope of the whole
/// loop. Returns a statement that ends its life, or null.
tree end_of_range_variable(const LoopStatement& loop) {
  const auto is_iterator = [](tree node) {
    return VAR_P(node) && name_of(node).starts_with("__for_begin");
  };
  const auto is_declaration = [](tree node) { return TREE_CODE(node) == DECL_EXPR; };
  if (find_node(loop.step, is_iterator) == NULL_TREE) return NULL_TREE;
  tree declaration = find_node(*loop.body, is_declaration);
  tree variable = declaration != NULL_TREE ? DECL_EXPR_DECL(declaration) : void_node;
  if (!VAR_P(variable) || is_global_var(variable) || DECL_HAS_VALUE_EXPR_P(variable) ||
      !(TREE_ADDRESSABLE(variable) || AGGREGATE_TYPE_P(TREE_TYPE(variable)))) {
    return NULL_TREE;
  }
  const auto is_own_scope = [&](tree node) {
    return TREE_CODE(node) == BIND_EXPR && chain_member(variable, BIND_EXPR_VARS(node)) != 0;
  };
  if (find_node(*loop.body, is_own_scope) != NULL_TREE) return NULL_TREE;
  return build2(MODIFY_EXPR, TREE_TYPE(variable), variable, end_of_life(TREE_TYPE(variable)));
}

class Labeller {
 public:
  explicit Labeller(tree function) : function_(function) {}

  void label_within(tree* statement) { walk_tree(statement, visit, this, &seen_); }

 private:
  static tree visit(tree* node, int* walk_subtrees, void* labeller) {
    auto& self = *static_cast<Labeller*>(labeller);
    if (TYPE_P(*node)) {
      *walk_subtrees = 0;
    } else if (VAR_P(*node) && DECL_HAS_VALUE_EXPR_P(*node)) {
      // A coroutine's variable would lend the line of the function to every access.
      protected_set_expr_location(DECL_VALUE_EXPR(*node), UNKNOWN_LOCATION);
    } else if (TREE_CODE(*node) == FUNCTION_DECL && self.is_own_coroutine_body(*node)) {
      label_c_loops(*node);
    } else if (const std::optional<LoopStatement> loop = as_loop(*node)) {
      *walk_subtrees = 0;
      self.label_within(loop->test);
      self.label_within(loop->body);
      if (loop->form == LoopForm::for_loop || loop->form == LoopForm::while_loop)
        note_parsed_loop(EXPR_LOCATION(*node), *loop->test, *loop->body, self.function_);
      *node = self.labelled(*node, *loop);
    }
    return NULL_TREE;
  }

  /// A coroutine's body has moved to a function that is finished without telling plugins.
  bool is_own_coroutine_body(tree decl) const {
    return DECL_ARTIFICIAL(decl) && DECL_SAVED_TREE(decl) != NULL_TREE &&
           DECL_STRUCT_FUNCTION(decl) == nullptr && cfun != nullptr && cfun->decl == function_ &&
           cfun->coroutine_component;
  }

  tree labelled(tree statement, const LoopStatement& loop) const {
    const location_t location = EXPR_LOCATION(statement);
    const auto label = [&](Boundary boundary) {
      return build_loop_label({boundary, loop.form, location}, function_);
    };
    // `continue` has to pass a label at the end of the iteration, and only a `for` has room there.
    const auto as_for = [&](tree test, tree body, Boundary after_step) {
      tree result = TREE_CODE(statement) == FOR_STMT ? statement : make_node(FOR_STMT);
      TREE_TYPE(result) = void_type_node;
      SET_EXPR_LOCATION(result, location);
      FOR_COND(result) = test;
      FOR_BODY(result) = body;
      // GCC would do this itself, but not once the step has company.
      protected_set_expr_location_if_unset(loop.step, location);
      FOR_EXPR(result) = sequence({end_of_range_variable(loop), loop.step, label(after_step)});
      return result;
    };

    const std::optional<bool> constant = constant_value(*loop.test);
    if (constant == true) {
      tree body_label = label(Boundary::body);
      if (std::optional<tree_stmt_iterator> test = find_declared_test(*loop.body)) {
        tsi_link_after(&*test, std::exchange(body_label, NULL_TREE), TSI_SAME_STMT);
      }
      tree body = sequence({label(Boundary::head), body_label, *loop.body});
      return sequence({label(Boundary::begin), as_for(NULL_TREE, body, Boundary::close)});
    }
    if (loop.form != LoopForm::do_while_loop) {
      tree body = sequence({label(Boundary::body), *loop.body});
      return sequence(
          {label(Boundary::begin), as_for(*loop.test, body, Boundary::head), label(Boundary::end)});
    }
    if (constant == false) return statement;  // `do { } while (0)` is a macro's braces
    *loop.body =
        sequence({label(Boundary::head), label(Boundary::body), *loop.body, label(Boundary::tail)});
    return sequence({label(Boundary::begin), statement, label(Boundary::end)});
  }

  tree function_;
  hash_set<tree> seen_;
};

}  // namespace

void label_c_loops(tree function) {
  Labeller(function).label_within(&DECL_SAVED_TREE(function));
  if (cgraph_node* node = cgraph_node::get(function)) {
    for (node = first_nested_function(node); node != nullptr; node = next_nested_function(node)) {
      label_c_loops(node->decl);
    }
  }
}

}  // namespace tbda::plugin
