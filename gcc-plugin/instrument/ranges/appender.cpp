#include "gcc-plugin/instrument/ranges/appender.h"

#include "gcc-plugin/analysis/hook_plan.h"

// clang-format off
#pragma GCC visibility push(default)
#include <alias.h>
#include <gimple-predict.h>
#include <varasm.h>
#pragma GCC visibility pop
// clang-format on

namespace tbda::plugin {
namespace {

tree declare_buffer(tree word_type) {
  tree type = build_array_type_nelts(word_type, sizeof(abi::Buffer) / sizeof(abi::Word));
  tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("__tbda_buffer"), type);
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = TREE_ADDRESSABLE(decl) = TREE_THIS_VOLATILE(decl) = 1;
  DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
  DECL_VISIBILITY(decl) = VISIBILITY_DEFAULT;
  set_decl_tls_model(decl, TLS_MODEL_INITIAL_EXEC);
  return decl;
}

}  // namespace

Cursor Cursor::at_entry() {
  return {split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))), nullptr,
          DECL_SOURCE_LOCATION(current_function_decl)};
}

void Cursor::add(gimple* statement) {
  gimple_set_location(statement, location_);
  suppress_warning(statement);
  if (previous_ != nullptr) {
    gimple_stmt_iterator at = gsi_for_stmt(previous_);
    gsi_insert_after(&at, statement, GSI_SAME_STMT);
  } else {
    gimple_stmt_iterator at = gsi_after_labels(block_);
    gsi_insert_before(&at, statement, GSI_SAME_STMT);
  }
  previous_ = statement;
}

tree Cursor::load(tree place) {
  tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(place)));
  add(gimple_build_assign(value, place));
  return value;
}

Cursor Cursor::branch(tree_code comparison, tree left, tree right, profile_probability if_true) {
  gcond* test = gimple_build_cond(comparison, left, right, NULL_TREE, NULL_TREE);
  gimple_set_location(test, location_);
  basic_block taken = insert_cond_bb(block_, previous_, test, if_true);
  block_ = single_succ(taken);
  previous_ = nullptr;
  return {taken, nullptr, location_};
}

tree Cursor::merge(tree value, const Cursor& branch, tree value_in_branch) {
  gphi* phi = create_phi_node(make_ssa_name(TREE_TYPE(value)), block_);
  for (edge way : *block_->preds)
    add_phi_arg(phi, way->src == branch.block_ ? value_in_branch : value, way, location_);
  return gimple_phi_result(phi);
}

/// Volatile, so that the stores keep the order on which a signal handler relies.
tree Appender::word_at(tree address, std::size_t offset) {
  tree place =
      build2(MEM_REF, word_type_, address, build_int_cst(build_pointer_type(word_type_), offset));
  TREE_THIS_VOLATILE(place) = TREE_SIDE_EFFECTS(place) = TREE_THIS_NOTRAP(place) = 1;
  return place;
}

tree Appender::in_buffer(std::size_t offset) {
  if (buffer_ == NULL_TREE) {
    word_type_ = build_distinct_type_copy(uint64_type_node);
    TYPE_ALIAS_SET(word_type_) = new_alias_set();
    buffer_ = declare_buffer(word_type_);
  }
  return word_at(build_fold_addr_expr(buffer_), offset);
}

tree Appender::script_base() const {
  tree position = size_int(offsetof(abi::Unit, script_base) / sizeof(abi::Word));
  return build4(ARRAY_REF, uint64_type_node, unit_, position, NULL_TREE, NULL_TREE);
}

tree Appender::omits_accesses(Cursor& at) {
  return at.load(in_buffer(offsetof(abi::Buffer, omits_accesses)));
}

void Appender::ensure_registration(Cursor& at) const {
  tree base = at.load(script_base());
  tree hook = declare_hook("__tbda_register_early", void_type_node, {ptr_type_node});
  Cursor early = at.branch(EQ_EXPR, base, word(0), profile_probability::very_unlikely());
  early.add(gimple_build_predict(PRED_COLD_LABEL, NOT_TAKEN));
  early.add(gimple_build_call(hook, 1, build_fold_addr_expr(unit_)));
}

void Appender::append(const Record& record, Cursor& at) {
  const auto compute = [&](tree_code code, tree type, tree a, tree b) {
    tree value = make_ssa_name(type);
    at.add(gimple_build_assign(value, code, a, b));
    return value;
  };
  tree cursor = at.load(in_buffer(offsetof(abi::Buffer, cursor)));
  tree limit = at.load(in_buffer(offsetof(abi::Buffer, limit)));
  Cursor full = at.branch(GE_EXPR, cursor, limit, profile_probability::very_unlikely());
  gcall* make_room = gimple_build_call(declare_hook("__tbda_make_room", uint64_type_node, {}), 0);
  gimple_call_set_lhs(make_room, make_ssa_name(uint64_type_node));
  full.add(gimple_build_predict(PRED_COLD_LABEL, NOT_TAKEN));
  full.add(make_room);
  cursor = at.merge(cursor, full, gimple_call_lhs(make_room));

  const abi::Word head =
      abi::head(abi::Op::script, abi::script_index(scripts_.size(), record.operands.size()));
  scripts_.push_back(record.script);
  std::vector words{compute(PLUS_EXPR, uint64_type_node, at.load(script_base()), word(head))};
  words.insert(words.end(), record.operands.begin(), record.operands.end());
  tree address = compute(NOP_EXPR, build_pointer_type(word_type_), cursor, NULL_TREE);
  for (std::size_t index = 0; index < words.size(); ++index)
    at.add(gimple_build_assign(word_at(address, index * sizeof(abi::Word)), words[index]));
  tree end = compute(PLUS_EXPR, uint64_type_node, cursor, word(words.size() * sizeof(abi::Word)));
  at.add(gimple_build_assign(in_buffer(offsetof(abi::Buffer, cursor)), end));
}

}  // namespace tbda::plugin
