#include "gcc-plugin/frontend/parsed_loops.h"

#include "gcc-plugin/frontend/markers.h"

namespace tbda::plugin {
namespace {

// All of the whole unit.
std::map<location_t, std::set<unsigned>> unconfirmed_instances;  // the DECL_UIDs of the functions
std::set<location_t> loops_of_templates;
std::set<location_t> real_tests;
std::set<std::string, std::less<>> real_names;
std::map<location_t, std::set<std::string, std::less<>>> converted_twice;  // by the loop's test
std::map<location_t, std::set<std::string, std::less<>>> results_of_calls;
std::set<unsigned> targets_of_constants;
std::set<location_t> converting_assignments;

tree note_result_of_call(tree* node, int* /*walk_subtrees*/, void* loop) {
  if (TREE_CODE(*node) == MODIFY_EXPR && DECL_P(TREE_OPERAND(*node, 0)) &&
      TREE_CODE(tree_strip_nop_conversions(TREE_OPERAND(*node, 1))) == CALL_EXPR)
    results_of_calls[*static_cast<location_t*>(loop)].emplace(name_of(TREE_OPERAND(*node, 0)));
  return NULL_TREE;
}

tree note_target(tree* node, int* /*walk_subtrees*/, void* /*data*/) {
  if (TREE_CODE(*node) != ADDR_EXPR) return NULL_TREE;
  tree target = TREE_OPERAND(*node, 0);
  while (handled_component_p(target) || location_wrapper_p(target))
    target = TREE_OPERAND(target, 0);
  if (VAR_P(target) && is_global_var(target)) targets_of_constants.insert(DECL_UID(target));
  return NULL_TREE;
}

tree find_conversion(tree* node, int* /*walk_subtrees*/, void* /*data*/) {
  return TREE_CODE(*node) == FUNCTION_DECL && DECL_NAME(*node) != NULL_TREE && DECL_CONV_FN_P(*node)
             ? *node
             : NULL_TREE;
}

tree note_conversion(tree* node, int* /*walk_subtrees*/, void* /*data*/) {
  const tree_code code = TREE_CODE(*node);
  const bool assigns = code == MODIFY_EXPR || code == PREINCREMENT_EXPR ||
                       code == PREDECREMENT_EXPR || code == POSTINCREMENT_EXPR ||
                       code == POSTDECREMENT_EXPR;
  if (assigns && walk_tree_without_duplicates(node, find_conversion, nullptr) != NULL_TREE)
    converting_assignments.insert(get_pure_location(EXPR_LOCATION(*node)));
  return NULL_TREE;
}

void note_operand_of_test(location_t loop, tree operand) {
  int conversions = 0;
  for (; CONVERT_EXPR_P(operand); operand = TREE_OPERAND(operand, 0)) ++conversions;
  operand = tree_strip_any_location_wrapper(operand);
  if (conversions > 1 && DECL_P(operand)) converted_twice[loop].emplace(name_of(operand));
}

}  // namespace

void note_parsed_loop(location_t loop, tree test, tree body, tree function) {
  loop = get_pure_location(loop);
  walk_tree_without_duplicates(&body, note_result_of_call, &loop);
  unconfirmed_instances[loop].insert(DECL_UID(function));
  if (is_in_template(function)) loops_of_templates.insert(loop);
  while (test != NULL_TREE && (TREE_CODE(test) == CLEANUP_POINT_EXPR || CONVERT_EXPR_P(test)))
    test = TREE_OPERAND(test, 0);
  if (test == NULL_TREE || !COMPARISON_CLASS_P(test)) return;
  if (FLOAT_TYPE_P(TREE_TYPE(TREE_OPERAND(test, 0)))) real_tests.insert(loop);
  for (const int side : {0, 1}) note_operand_of_test(loop, TREE_OPERAND(test, side));
}

std::vector<location_t> parsed_loops() {
  std::vector<location_t> loops;
  loops.reserve(unconfirmed_instances.size());
  for (const auto& [loop, instances] : unconfirmed_instances) loops.push_back(loop);
  return loops;
}

void note_declaration(tree decl) {
  if (decl == NULL_TREE || !DECL_P(decl)) return;
  if (VAR_P(decl) && (TREE_READONLY(decl) || TREE_CODE(TREE_TYPE(decl)) == REFERENCE_TYPE))
    walk_tree(&DECL_INITIAL(decl), note_target, nullptr, nullptr);
  if (!lang_GNU_C()) return;
  const bool is_function = TREE_CODE(decl) == FUNCTION_DECL;
  if (!is_function && TREE_CODE(decl) != TYPE_DECL && !(VAR_P(decl) && TREE_READONLY(decl))) return;
  tree type = is_function ? TREE_TYPE(TREE_TYPE(decl)) : TREE_TYPE(decl);
  if (type != NULL_TREE && SCALAR_FLOAT_TYPE_P(type)) real_names.emplace(name_of(decl));
}

void note_definition(tree function) {
  tree result = TREE_TYPE(TREE_TYPE(function));
  if (lang_GNU_CXX() && DECL_DECLARED_CONSTEXPR_P(function) &&
      (POINTER_TYPE_P(result) || AGGREGATE_TYPE_P(result)))
    walk_tree_without_duplicates(&DECL_SAVED_TREE(function), note_target, nullptr);
  if (lang_GNU_CXX() && !DECL_IN_SYSTEM_HEADER(function))
    walk_tree_without_duplicates(&DECL_SAVED_TREE(function), note_conversion, nullptr);
}

void note_surviving_loops(cgraph_node* function) {
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, function->get_fun()) {
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      const std::optional<Position> position =
          is_marker(gsi_stmt(at)) ? marked_position(gsi_stmt(at)) : std::nullopt;
      if (!position || position->loop == none) continue;
      std::set<unsigned>& instances =
          unconfirmed_instances[get_pure_location(marked_loop(position->loop).location)];
      instances.erase(DECL_UID(function->decl));
      instances.erase(DECL_UID(DECL_ORIGIN(function->decl)));  // a constructor is cloned
    }
  }
}

bool is_in_template(tree function) {
  for (function = DECL_ORIGIN(function); lang_GNU_CXX() && function != NULL_TREE;
       function = decl_function_context(function)) {
    if (DECL_LANG_SPECIFIC(function) != nullptr && DECL_USE_TEMPLATE(function)) return true;
  }
  return false;
}

bool has_dropped_instance(location_t loop) {
  return !unconfirmed_instances[get_pure_location(loop)].empty();
}

std::vector<location_t> loops_with_dropped_instances() {
  std::vector<location_t> loops;
  for (const auto& [loop, instances] : unconfirmed_instances) {
    if (!instances.empty() && (lang_GNU_C() || loops_of_templates.contains(loop)))
      loops.push_back(loop);
  }
  return loops;
}

bool has_real_test(location_t loop) { return real_tests.contains(get_pure_location(loop)); }

bool test_converts_twice(location_t loop, std::string_view name) {
  return converted_twice[get_pure_location(loop)].contains(name);
}

bool assigns_call_to(location_t loop, std::string_view name) {
  return results_of_calls[get_pure_location(loop)].contains(name);
}

bool is_behind_constant(tree global) { return targets_of_constants.contains(DECL_UID(global)); }

bool converts_object(location_t assignment) {
  return converting_assignments.contains(get_pure_location(assignment));
}

bool may_fold_to_real(std::string_view name) { return real_names.contains(name); }

}  // namespace tbda::plugin
