#include "gcc-plugin/frontend/directives/placeholders.h"

namespace tbda::plugin::directives {
namespace {

constexpr std::string_view hook_prefix = "__tbda_omp_";
constexpr std::string_view own_prefix = "__tbda_own_";
constexpr const char* tag_attribute = "tbda clause";  // no program can spell it

std::deque<SourceDirective> directives;

}  // namespace

Index add_directive(location_t location) {
  directives.push_back({{}, location});
  return directives.size() - 1;
}

SourceDirective& directive_at(Index number) { return directives.at(number); }

Index directive_count() { return directives.size(); }

tree call(std::string_view name, Index directive, std::vector<tree> arguments) {
  arguments.insert(arguments.begin(), build_int_cstu(uint64_type_node, directive));
  for (tree& argument : arguments) argument = fold_convert(uint64_type_node, argument);
  const int count = static_cast<int>(arguments.size());
  std::vector<tree> types(count, uint64_type_node);
  tree hook = build_fn_decl((std::string(hook_prefix) += name).c_str(),
                            build_function_type_array(uint64_type_node, count, types.data()));
  SET_DECL_ASSEMBLER_NAME(hook, DECL_NAME(hook));
  DECL_IS_NOVOPS(hook) = 1;
  DECL_ATTRIBUTES(hook) = build_tree_list(get_identifier("leaf"), NULL_TREE);
  tree result = build_call_array_loc(UNKNOWN_LOCATION, uint64_type_node, build_fold_addr_expr(hook),
                                     count, arguments.data());
  TREE_SIDE_EFFECTS(result) = TREE_NOTHROW(result) = 1;
  return result;
}

tree note(abi::Step step, Index directive, std::vector<tree> operands) {
  operands.resize(abi::max_operands, integer_zero_node);
  operands.insert(operands.begin(), size_int(static_cast<int>(step)));
  return call("note", directive, std::move(operands));
}

std::optional<Placeholder> as_placeholder(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee == NULL_TREE || !DECL_IS_NOVOPS(callee) || !name_of(callee).starts_with(hook_prefix))
    return std::nullopt;
  return Placeholder{as_a<gcall*>(statement), name_of(callee).substr(hook_prefix.size()),
                     static_cast<Index>(tree_to_uhwi(gimple_call_arg(statement, 0)))};
}

std::string name_of_own(abi::Own what) {
  return std::string(own_prefix) + std::to_string(static_cast<int>(what));
}

std::optional<abi::Own> own_value_in(tree value) {
  tree identifier = TREE_CODE(value) == SSA_NAME ? SSA_NAME_IDENTIFIER(value) : NULL_TREE;
  const std::string_view name = identifier != NULL_TREE ? IDENTIFIER_POINTER(identifier) : "";
  // GCC names a temporary after its operand, with a number added.
  if (!name.starts_with(own_prefix) || name.size() != own_prefix.size() + 1) return std::nullopt;
  return static_cast<abi::Own>(name[own_prefix.size()] - '0');
}

void add_tag(tree variable, ClauseTag tag) {
  tree values = tree_cons(size_int(tag.directive), size_int(tag.clause),
                          tag.is_original ? void_list_node : NULL_TREE);
  DECL_ATTRIBUTES(variable) =
      tree_cons(get_identifier(tag_attribute), values, DECL_ATTRIBUTES(variable));
}

std::vector<ClauseTag> tags_of(tree variable) {
  std::vector<ClauseTag> tags;
  for (tree found = lookup_attribute(tag_attribute, DECL_ATTRIBUTES(variable)); found != NULL_TREE;
       found = lookup_attribute(tag_attribute, TREE_CHAIN(found))) {
    tree values = TREE_VALUE(found);
    tags.push_back({static_cast<Index>(tree_to_uhwi(TREE_PURPOSE(values))),
                    static_cast<Index>(tree_to_uhwi(TREE_VALUE(values))),
                    TREE_CHAIN(values) != NULL_TREE});
  }
  return tags;
}

}  // namespace tbda::plugin::directives
