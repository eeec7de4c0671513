#include "gcc-plugin/frontend/loop_labels.h"

namespace tbda::plugin {
namespace {

// A label's name is this prefix, which no program can spell, and a digit each for boundary and
// form.
constexpr std::string_view prefix = "tbda.";

tree label_statement(tree name, location_t location, tree function) {
  tree decl = create_artificial_label(location);
  DECL_NAME(decl) = name;
  DECL_CONTEXT(decl) = function;
  tree statement = build1(LABEL_EXPR, void_type_node, decl);
  TREE_SIDE_EFFECTS(statement) = 1;
  return statement;
}

}  // namespace

tree build_loop_label(const LoopLabel& label, tree function) {
  const std::string name = std::string(prefix) + std::to_string(static_cast<int>(label.boundary)) +
                           std::to_string(static_cast<int>(label.form));
  tree statement = label_statement(get_identifier(name.c_str()), label.location, function);
  if (label.boundary != Boundary::end) return statement;

  // `if (a && b)` jumps to the label that ends its last arm, if there is one. It must not be ours.
  tree list = alloc_stmt_list();
  append_to_statement_list_force(statement, &list);
  append_to_statement_list_force(label_statement(NULL_TREE, label.location, function), &list);
  return list;
}

std::optional<LoopLabel> as_loop_label(gimple* statement) {
  auto* label = dyn_cast<glabel*>(statement);
  if (label == nullptr) return std::nullopt;
  tree decl = gimple_label_label(label);
  const std::string_view name = name_of(decl);
  if (!name.starts_with(prefix)) return std::nullopt;
  return LoopLabel{static_cast<Boundary>(name[prefix.size()] - '0'),
                   static_cast<format::LoopForm>(name[prefix.size() + 1] - '0'),
                   DECL_SOURCE_LOCATION(decl)};
}

}  // namespace tbda::plugin
