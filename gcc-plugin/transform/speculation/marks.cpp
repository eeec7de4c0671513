#include "gcc-plugin/transform/speculation/marks.h"

// clang-format off
#pragma GCC visibility push(default)
#include <c-family/c-pragma.h>
#pragma GCC visibility pop
// clang-format on

// The compilers of other languages load the plugin too.
#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-redundant-declaration)
extern cpp_ttype pragma_lex(tree*, location_t*) __attribute__((weak));
extern void c_register_pragma(const char*, const char*, pragma_handler_1arg) __attribute__((weak));
// NOLINTEND(readability-redundant-declaration)
#pragma GCC visibility pop

namespace tbda::plugin::speculation {
namespace {

constexpr const char* mark_name = "__tbda_speculative_loop";

struct Pragma {
  location_t location;
  unsigned function;  // its DECL_UID
  std::vector<std::string> variables;
  bool has_loop = false;
};

std::vector<Pragma> pragmas;

/// Nothing, or names in parentheses.
std::optional<std::vector<std::string>> parse_variables() {
  std::vector<std::string> names;
  tree token = NULL_TREE;
  cpp_ttype kind = pragma_lex(&token);
  if (kind == CPP_OPEN_PAREN) {
    do {
      if (pragma_lex(&token) != CPP_NAME) return std::nullopt;
      names.emplace_back(IDENTIFIER_POINTER(token));
      kind = pragma_lex(&token);
    } while (kind == CPP_COMMA);
    if (kind != CPP_CLOSE_PAREN) return std::nullopt;
    kind = pragma_lex(&token);
  }
  return kind == CPP_EOF ? std::optional(names) : std::nullopt;
}

void complain_of_no_loop(location_t location) {
  error_at(location,
           "%<#pragma tbda speculate%> must stand on the line before a %<for%> or %<while%> loop");
}

void read_pragma(cpp_reader* /*unused*/) {
  const location_t location = input_location;
  if (std::optional<std::vector<std::string>> names = parse_variables(); !names) {
    error_at(location, "expected %<#pragma tbda speculate%> or %<#pragma tbda speculate(a, b)%>");
  } else if (current_function_decl == NULL_TREE) {
    complain_of_no_loop(location);
  } else {
    pragmas.push_back({location, DECL_UID(current_function_decl), std::move(*names)});
  }
}

tree build_mark(const Pragma& pragma, location_t location) {
  auto_vec<tree> names;
  for (const std::string& name : pragma.variables) {
    names.safe_push(build_string_literal(name.size() + 1, name.c_str()));
  }
  tree mark = build_fn_decl(mark_name, build_varargs_function_type_list(void_type_node, nullptr));
  SET_DECL_ASSEMBLER_NAME(mark, DECL_NAME(mark));
  return build_call_expr_loc_array(location, mark, names.length(), names.address());
}

/// `_Pragma` may share the loop's line.
Pragma* pragma_before(location_t loop) {
  const expanded_location keyword = expand_location(loop);
  const auto found = std::ranges::find_if(pragmas, [&](const Pragma& pragma) {
    const expanded_location place = expand_location(pragma.location);
    return keyword.file != nullptr && std::string_view(place.file) == keyword.file &&
           (place.line + 1 == keyword.line || place.line == keyword.line);
  });
  return found == pragmas.end() ? nullptr : &*found;
}

struct Planting {
  bool is_obeyed;
  std::set<Pragma*> used{};  // each is for the first loop of its line
};

tree plant_mark(tree* node, int* /*walk_subtrees*/, void* data) {
  auto& planting = *static_cast<Planting*>(data);
  const bool is_for = TREE_CODE(*node) == FOR_STMT;
  if (!is_for && TREE_CODE(*node) != WHILE_STMT) return NULL_TREE;
  Pragma* pragma = pragma_before(EXPR_LOCATION(*node));
  if (pragma == nullptr || !planting.used.insert(pragma).second) return NULL_TREE;
  pragma->has_loop = true;
  if (planting.is_obeyed) {
    tree& body = is_for ? FOR_BODY(*node) : WHILE_BODY(*node);
    tree marked = alloc_stmt_list();
    append_to_statement_list_force(build_mark(*pragma, EXPR_LOCATION(*node)), &marked);
    append_to_statement_list_force(body, &marked);
    body = marked;
  }
  return NULL_TREE;
}

void plant_marks(tree function, bool is_obeyed) {
  if (pragmas.empty() || seen_error()) return;
  Planting planting{is_obeyed};
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), plant_mark, &planting);
  for (const Pragma& pragma : pragmas) {
    if (pragma.function == DECL_UID(function) && !pragma.has_loop) {
      complain_of_no_loop(pragma.location);
    }
  }
}

}  // namespace

void register_pragma(const char* plugin, bool is_obeyed) {
  static bool obeys = is_obeyed;
  const auto announce = [](void*, void*) { c_register_pragma("tbda", "speculate", read_pragma); };
  register_callback(plugin, PLUGIN_PRAGMAS, announce, nullptr);
  const auto plant = [](void* decl, void*) { plant_marks(static_cast<tree>(decl), obeys); };
  register_callback(plugin, PLUGIN_PRE_GENERICIZE, plant, nullptr);
}

std::optional<std::vector<std::string>> marked_variables(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee == NULL_TREE || name_of(callee) != mark_name) return std::nullopt;
  std::vector<std::string> names;
  for (unsigned i = 0; i < gimple_call_num_args(statement); ++i) {
    names.emplace_back(c_getstr(gimple_call_arg(statement, i)));
  }
  return names;
}

}  // namespace tbda::plugin::speculation
