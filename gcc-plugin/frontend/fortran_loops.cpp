// Labels Fortran's loops. The front end makes each an endless LOOP_EXPR in one of these shapes,
// where the loop's own test has the loop's location:
//
//   do i = 1, n       loop { if (i > n) goto exit; ...; cycle: i = i + 1 }
//   do i = 1, n, k    if (none) goto exit; loop { ...; cycle: i = i + k; if (last) goto exit }
//   do while (c)      loop { if (!c) goto exit; ...; cycle: }
//   do concurrent     loop { if (count <= 0) goto exit; ...; count = count - 1 }
//   array syntax      loop { if (S > n) goto exit; ...; S = S + 1 }
#include "gcc-plugin/frontend/concurrent.h"
#include "gcc-plugin/frontend/loop_labels.h"

namespace tbda::plugin {
namespace {

using format::LoopForm;

/// The statements of the loop's body, as a list that is part of the loop.
tree body_of(tree loop) {
  tree* body = &LOOP_EXPR_BODY(loop);
  if (TREE_CODE(*body) == BIND_EXPR) body = &BIND_EXPR_BODY(*body);
  if (TREE_CODE(*body) != STATEMENT_LIST) {
    tree only = std::exchange(*body, alloc_stmt_list());
    append_to_statement_list_force(only, body);
  }
  return *body;
}

bool is_own_test(tree statement, tree loop) {
  return TREE_CODE(statement) == COND_EXPR && EXPR_LOCATION(statement) == EXPR_LOCATION(loop) &&
         TREE_CODE(COND_EXPR_THEN(statement)) == GOTO_EXPR;
}

/// With -ffrontend-optimize the test of `do while` is an `if` and an `exit`, in a scope of its own.
bool holds_own_exit(tree statement, tree loop) {
  const auto is_exit = [](tree* node, int*, void* data) {
    const location_t keyword = EXPR_LOCATION(static_cast<tree>(data));
    return TREE_CODE(*node) == GOTO_EXPR && EXPR_LOCATION(*node) == keyword ? *node : NULL_TREE;
  };
  return walk_tree_without_duplicates(&statement, is_exit, loop) != NULL_TREE;
}

LoopForm form_of(tree loop, tree last) {
  if (TREE_CODE(last) == LABEL_EXPR) return LoopForm::while_loop;
  if (is_own_test(last, loop)) return LoopForm::for_loop;
  if (TREE_CODE(last) != MODIFY_EXPR) return LoopForm::implicit;
  tree counter = TREE_OPERAND(last, 0);
  const bool is_users = !VAR_P(counter) || !DECL_ARTIFICIAL(counter) || is_count(counter) ||
                        name_of(counter).find("saved_dovar") != std::string_view::npos;
  // -ffrontend-optimize writes `matmul` out with variables of its own.
  const bool is_inlined = VAR_P(counter) && name_of(counter).starts_with("__var_");
  return is_users && !is_inlined ? LoopForm::for_loop : LoopForm::implicit;
}

bool jumps_to(tree statement, tree label) {
  const auto is_label = [](tree* node, int*, void* wanted) {
    return *node == wanted ? *node : NULL_TREE;
  };
  return walk_tree_without_duplicates(&statement, is_label, label) != NULL_TREE;
}

void label_loop(tree_stmt_iterator place, tree procedure) {
  tree loop = tsi_stmt(place);
  tree body = body_of(loop);
  tree last = expr_last(body);
  if (last == NULL_TREE) return;
  const LoopForm form = form_of(loop, last);
  const auto label = [&](Boundary boundary) {
    return build_loop_label({boundary, form, EXPR_LOCATION(loop)}, procedure);
  };

  tree_stmt_iterator head = tsi_start(body);
  tsi_link_before(&head, label(Boundary::head), TSI_NEW_STMT);
  tree_stmt_iterator test_end = head;
  for (tree_stmt_iterator at = head; tsi_stmt(at) != last; tsi_next(&at)) {
    if (is_own_test(tsi_stmt(at), loop) ||
        (form == LoopForm::while_loop && holds_own_exit(tsi_stmt(at), loop))) {
      test_end = at;
    }
  }
  tsi_link_after(&test_end, label(Boundary::body), TSI_SAME_STMT);
  tsi_link_after(&place, label(Boundary::close), TSI_SAME_STMT);

  if (is_own_test(last, loop)) {
    tree_stmt_iterator tail = tsi_last(body);
    tsi_link_before(&tail, label(Boundary::tail), TSI_SAME_STMT);
    // The test that skips the loop is its first: an arrival counts even if nothing iterates.
    tree exit = GOTO_DESTINATION(COND_EXPR_THEN(last));
    tree_stmt_iterator before = place;
    for (tsi_prev(&before); !tsi_end_p(before); tsi_prev(&before)) {
      if (jumps_to(tsi_stmt(before), exit)) place = before;
    }
  }
  tsi_link_before(&place, label(Boundary::begin), TSI_SAME_STMT);
}

bool tests_count(tree test) {
  const auto find_count = [](tree* node, int*, void*) {
    return is_count(*node) ? *node : NULL_TREE;
  };
  return walk_tree(&COND_EXPR_COND(test), find_count, nullptr, nullptr) != NULL_TREE;
}

/// The loops among the statements that run down a count, and those that they hold, outermost first.
void find_counted_loops(tree statements, std::vector<tree>& loops) {
  if (TREE_CODE(statements) != STATEMENT_LIST) return;
  for (tree_stmt_iterator at = tsi_start(statements); !tsi_end_p(at); tsi_next(&at)) {
    tree loop = tsi_stmt(at);
    if (TREE_CODE(loop) != LOOP_EXPR) continue;
    tree test = expr_first(LOOP_EXPR_BODY(loop));
    if (test == NULL_TREE || !is_own_test(test, loop) || !tests_count(test)) continue;
    loops.push_back(loop);
    find_counted_loops(LOOP_EXPR_BODY(loop), loops);
  }
}

/// The loops of `do concurrent` and `forall` have the location of their last statement. They stand
/// in a scope for their counts, within one for their indices that has the right location.
void relocate_counted_loops(tree indices) {
  tree statements = BIND_EXPR_BODY(indices);
  tree counts = expr_last(statements);
  if (counts == NULL_TREE || !EXPR_HAS_LOCATION(indices)) return;
  // A mask on the heap is freed last.
  const bool has_mask = TREE_CODE(counts) == CALL_EXPR && get_callee_fndecl(counts) != NULL_TREE &&
                        name_of(get_callee_fndecl(counts)) == "__builtin_free";
  if (has_mask && TREE_CODE(statements) == STATEMENT_LIST) {
    tree_stmt_iterator at = tsi_last(statements);
    tsi_prev(&at);
    if (!tsi_end_p(at)) counts = tsi_stmt(at);
  }
  if (TREE_CODE(counts) != BIND_EXPR || BIND_EXPR_VARS(counts) == NULL_TREE ||
      !is_count(BIND_EXPR_VARS(counts)))
    return;
  std::vector<tree> loops;
  find_counted_loops(BIND_EXPR_BODY(counts), loops);
  const bool are_concurrent = !loops.empty() && std::ranges::all_of(loops, is_concurrent);
  if (has_mask && !are_concurrent) return;
  for (tree loop : loops) {
    SET_EXPR_LOCATION(loop, EXPR_LOCATION(indices));
    SET_EXPR_LOCATION(expr_first(LOOP_EXPR_BODY(loop)), EXPR_LOCATION(indices));
  }
  if (are_concurrent) note_concurrent_nest(EXPR_LOCATION(indices), loops);
}

tree visit(tree* node, int* /*walk_subtrees*/, void* procedure) {
  if (TREE_CODE(*node) == BIND_EXPR) {
    relocate_counted_loops(*node);
  } else if (TREE_CODE(*node) == STATEMENT_LIST) {
    for (tree_stmt_iterator at = tsi_start(*node); !tsi_end_p(at); tsi_next(&at)) {
      if (TREE_CODE(tsi_stmt(at)) == LOOP_EXPR) label_loop(at, static_cast<tree>(procedure));
    }
  } else if (VAR_P(*node) && DECL_HAS_VALUE_EXPR_P(*node)) {
    // A member of a COMMON block would lend its declaration's line to every access.
    protected_set_expr_location(DECL_VALUE_EXPR(*node), UNKNOWN_LOCATION);
  }
  return NULL_TREE;
}

}  // namespace

void label_fortran_loops(cgraph_node* procedure) {
  walk_tree_without_duplicates(&DECL_SAVED_TREE(procedure->decl), visit, procedure->decl);
}

}  // namespace tbda::plugin
