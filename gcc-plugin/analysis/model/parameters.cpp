#include "gcc-plugin/analysis/model/parameters.h"

// clang-format off
#include <tree-ssa-loop-niter.h>
// clang-format on

namespace tbda::plugin {

Value Parameters::find_or_add(const Key& key, tree type, const std::string& name) {
  const auto [found, is_new] = values_.try_emplace(key);
  if (!is_new) return found->second;
  const Value value = found->second = algebra_.make(Opcode::parameter, std::ssize(entries_));
  entries_.push_back({{.name = name,
                       .is_base = POINTER_TYPE_P(type),
                       .bits = static_cast<std::uint8_t>(TYPE_PRECISION(type)),
                       .is_unsigned = TYPE_UNSIGNED(type) != 0}});
  return POINTER_TYPE_P(type) ? algebra_.as_pointer(value) : value;
}

Value Parameters::add(const Key& key, tree source, const std::string& name) {
  const Value value = find_or_add(key, TREE_TYPE(source), name);
  Entry& added = entries_[algebra_[value].value];
  if (TREE_CODE(source) != SSA_NAME || !extent_.contains(gimple_bb(SSA_NAME_DEF_STMT(source)))) {
    added.at_entry = source;
  } else if (std::ranges::count(added.names, source) == 0) {
    added.names.push_back(source);
  }
  return value;
}

tree Parameters::source_at(Value parameter, gimple* user) const {
  if (tree value = value_at_entry(parameter)) return value;
  for (tree name : entry(parameter).names) {
    if (stmt_dominates_stmt_p(SSA_NAME_DEF_STMT(name), user)) return name;
  }
  return NULL_TREE;
}

std::optional<Value> Parameters::difference(Value to, Value from, gimple* user) {
  tree end = source_at(to, user);
  tree start = source_at(from, user);
  if (end == NULL_TREE || start == NULL_TREE) return std::nullopt;
  tree bytes = fold_build2(MINUS_EXPR, ptrdiff_type_node, fold_convert(ptrdiff_type_node, end),
                           fold_convert(ptrdiff_type_node, start));
  const std::string& last = note(to).name;
  const std::string& first = note(from).name;
  const std::string name = "bytes(" + (first == last ? first : first + ", " + last) + ")";
  const Key key{NULL_TREE, {POINTER_DIFF_EXPR, to, from}};
  if (value_at_entry(to) && value_at_entry(from)) return add(key, bytes, name);
  const Value value = find_or_add(key, ptrdiff_type_node, name);
  auto& uses = entries_[algebra_[value].value].uses;
  if (std::ranges::none_of(uses, [&](const auto& use) { return use.first == user; })) {
    uses.emplace_back(user, bytes);
  }
  return value;
}

Value Parameters::add_row_size(Value base, std::int64_t bytes, const std::string& source) {
  const Value value =
      find_or_add({NULL_TREE, {ARRAY_TYPE, base, bytes}}, ptrdiff_type_node, source);
  format::Parameter& added = entries_[algebra_[value].value].note;
  added.source = source;
  added.declared_value = bytes;
  added.is_not_negative = true;
  return value;
}

tree Parameters::source(Value parameter) const {
  const Entry& found = entry(parameter);
  if (found.at_entry != NULL_TREE) return found.at_entry;
  if (!found.names.empty()) return found.names.front();
  return found.uses.empty() ? NULL_TREE : found.uses.front().second;
}

void Parameters::suggest_name(Value value, const std::string& name) {
  if (algebra_[value].op != Opcode::parameter) return;
  std::string& current = entries_[algebra_[value].value].note.name;
  if (current.empty()) current = name;
}

void Parameters::emit(Value parameter, Index number, HookPlan& plan) const {
  const Entry& emitted = entry(parameter);
  const auto report = [&](tree value) { return event(abi::Op::parameter, number, {value}); };
  if (emitted.at_entry != NULL_TREE) {
    plan.on_edge(extent_.entry(), report(emitted.at_entry));
    return;
  }
  for (const auto& [user, value] : emitted.uses) plan.before(user, report(value));
  for (tree name : emitted.names) {
    gimple* definition = SSA_NAME_DEF_STMT(name);
    const auto precedes = [&](tree other) {
      return other != name && stmt_dominates_stmt_p(SSA_NAME_DEF_STMT(other), definition);
    };
    // The range of a base is only evidence, and not worth an event in every iteration.
    const bool is_costly = emitted.note.is_base && extent_.depth(gimple_bb(definition)) > 0;
    if (is_costly || std::ranges::any_of(emitted.names, precedes)) continue;
    if (is_a<gphi*>(definition)) {
      plan.at_start(gimple_bb(definition), report(name));
    } else {
      plan.after(definition, report(name));
    }
  }
}

}  // namespace tbda::plugin
