#include "gcc-plugin/transform/schedule/contents.h"

#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/transform/schedule/declined.h"

namespace tbda::plugin::schedule {
namespace {

constexpr std::size_t most_references = 200;
constexpr int deepest_nest = 6;

enum class MathError : std::uint8_t { domain, range, either };

/// What glibc may set `errno` to, as its manual pages say.
MathError error_of(gimple* call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return MathError::either;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
    CASE_FLT_FN(BUILT_IN_SQRT)
        : CASE_FLT_FN(BUILT_IN_ACOS)
        : CASE_FLT_FN(BUILT_IN_ACOSH)
        : CASE_FLT_FN(BUILT_IN_ASIN) : CASE_FLT_FN(BUILT_IN_FMOD) : return MathError::domain;
    CASE_FLT_FN(BUILT_IN_EXP)
        : CASE_FLT_FN(BUILT_IN_EXP2)
        : CASE_FLT_FN(BUILT_IN_EXPM1)
        : CASE_FLT_FN(BUILT_IN_COSH)
        : CASE_FLT_FN(BUILT_IN_SINH) : CASE_FLT_FN(BUILT_IN_HYPOT) : return MathError::range;
    default:
      return MathError::either;
  }
}

/// Such a value means nothing in another function.
bool is_bound_to_frame(tree operand) {
  const auto find = [](tree* node, int*, void*) -> tree {
    const bool is_local = DECL_P(*node) && auto_var_p(*node);
    const bool has_own_size =
        TREE_TYPE(*node) != NULL_TREE && variably_modified_type_p(TREE_TYPE(*node), NULL_TREE);
    return is_local || has_own_size || TREE_CODE(*node) == LABEL_DECL ||
                   (VAR_P(*node) && DECL_THREAD_LOCAL_P(*node))
               ? *node
               : NULL_TREE;
  };
  return walk_tree(&operand, find, nullptr, nullptr) != NULL_TREE;
}

class Inspector {
 public:
  Contents inspect(const Extent& extent) {
    for (const Extent::Member& member : extent.members()) {
      if (extent.depth(member.block) > deepest_nest) throw Declined{"it is nested too deeply"};
      inspect_jumps(extent, member.block);
      for (gimple* statement : statements_of(member.block)) inspect(statement);
    }
    std::vector<Reference>& references = contents_.operations.references;
    if (references.size() > most_references) throw Declined{"it is too large"};
    for (gimple* call : setting_errno_) {
      if (error_of(call) == MathError::either || error_of(call) != error_of(setting_errno_[0]))
        throw Declined{
            "the order of its calls decides the value of errno, without -fno-math-errno"};
      for (const Reference& reference : references) {
        if (call_may_clobber_ref_p(as_a<gcall*>(call), reference.operand))
          throw Declined{"one of its accesses may be to errno"};
      }
    }
    contents_.sets_errno = !setting_errno_.empty();
    return std::move(contents_);
  }

 private:
  static void inspect_jumps(const Extent& extent, basic_block block) {
    require_plain_jumps(extent, block);
    if (!extent.is_header(block)) return;
    class loop* loop = block->loop_father;
    edge exit = single_exit(loop);
    if (exit == nullptr || exit->src->loop_father != loop)
      throw Declined{"one of its loops has several exits"};
  }

  void inspect(gimple* statement) {
    if (!is_copied(statement)) return;
    if (gimple_has_volatile_ops(statement)) throw Declined{"it makes a volatile access"};
    if (gimple_code(statement) == GIMPLE_SWITCH) throw Declined{"it has a switch"};
    if (!is_gimple_assign(statement) && !is_a<gcond*>(statement)) inspect_call(statement);
    if (stmt_could_throw_p(cfun, statement)) throw Declined{"it may throw"};
    if (gimple_store_p(statement)) {
      add_access(statement, gimple_assign_lhs(statement), true);
    } else if (gimple_assign_load_p(statement)) {
      add_access(statement, gimple_assign_rhs1(statement), false);
    }
  }

  void inspect_call(gimple* statement) {
    auto* call = dyn_cast<gcall*>(statement);
    const int flags = call != nullptr ? gimple_call_flags(call) : 0;
    const bool is_builtin = call != nullptr && gimple_call_combined_fn(call) != CFN_LAST;
    const bool is_const = (flags & ECF_CONST) != 0 && (flags & ECF_LOOPING_CONST_OR_PURE) == 0;
    const bool is_plain =
        (is_const || (is_builtin && (flags & ECF_PURE) == 0 && only_computes(call))) &&
        !gimple_store_p(call) && !is_indirect(call) && gimple_call_chain(call) == NULL_TREE;
    if (!is_plain) throw Declined{"it " + obstacle_of(statement)};
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
      tree argument = gimple_call_arg(call, i);
      if (!is_gimple_val(argument) || POINTER_TYPE_P(TREE_TYPE(argument)))
        throw Declined{"it " + obstacle_of(statement)};
    }
    require_one_rounding(call);
    if (!is_const) setting_errno_.push_back(call);
    // `pthread_self` counts as const too.
    if (!is_builtin || gimple_call_num_args(call) == 0) contents_.suits_threads = false;
  }

  void add_access(gimple* statement, tree place, bool is_write) {
    tree type = TREE_TYPE(place);
    if (!is_gimple_reg_type(type)) throw Declined{"it copies a whole structure or array"};
    require_plain_address(place);
    contents_.operations.references.push_back(
        {statement, is_write, place, NULL_TREE, TYPE_SIZE_UNIT(type), root_variable(place)});
  }

  Contents contents_;
  std::vector<gimple*> setting_errno_;
};

}  // namespace

std::optional<std::vector<basic_block>> blocks_between(class loop* first, class loop* second) {
  if (single_exit(first) == nullptr) return std::nullopt;
  std::vector<basic_block> blocks;
  for (basic_block block = single_exit(first)->dest; block != second->header;
       block = single_succ(block)) {
    if (!single_pred_p(block) || !single_succ_p(block)) return std::nullopt;
    blocks.push_back(block);
  }
  return blocks;
}

Extent extent_of(const LoopTree& loops, std::span<const Index> run) {
  std::unordered_set<basic_block> blocks;
  for (std::size_t at = 0; at < run.size(); ++at) {
    class loop* loop = loops[run[at]].natural;
    if (single_exit(loop) == nullptr) throw Declined{"it has several exits"};
    std::vector<basic_block> more = at + 1 < run.size()
                                        ? *blocks_between(loop, loops[run[at + 1]].natural)
                                        : std::vector{single_exit(loop)->dest};
    blocks.insert(more.begin(), more.end());
    more = blocks_of_loop(loop);
    blocks.insert(more.begin(), more.end());
  }
  std::vector<Extent::Member> members =
      in_running_order(loops, [&](basic_block block) { return blocks.contains(block); });
  for (Extent::Member& member : members) {
    if (member.loop == loops.parent(run.front())) member.loop = none;
  }
  return {loops, std::move(members)};
}

Contents inspect(const Extent& extent) { return Inspector().inspect(extent); }

void require_plain_jumps(const Extent& extent, basic_block block) {
  for (edge jump : *block->succs) {
    if ((jump->flags & EDGE_COMPLEX) != 0)
      throw Declined{"it may throw, or jump to a computed label"};
    const bool repeats = extent.is_header(jump->dest) && jump->dest->loop_father->latch == block;
    if (extent.position(jump->dest) <= extent.position(block) && !repeats)
      throw Declined{"it jumps back other than to the start of a loop"};
  }
  if (extent.is_header(block) && block->loop_father->simduid != NULL_TREE)
    throw Declined{"it has an OpenMP directive"};
}

void require_plain_address(tree place) {
  tree base = get_base_address(place);
  if (contains_bitfld_component_ref_p(place) || TREE_CODE(place) == BIT_FIELD_REF ||
      reverse_storage_order_for_component_p(place) ||
      !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) ||
      (VAR_P(base) && DECL_HARD_REGISTER(base)) ||
      (DECL_P(base) && !is_global_var(base) && !AGGREGATE_TYPE_P(TREE_TYPE(base)) &&
       !TREE_ADDRESSABLE(base)) ||
      (TREE_CODE(base) == RESULT_DECL && !is_result_in_memory(base)) ||
      (TREE_CODE(base) != MEM_REF && !DECL_P(base) && TREE_CODE(base) != STRING_CST))
    throw Declined{"it uses a bit-field, or other storage that has no plain address"};
}

void require_one_rounding(gcall* call) {
  // The last bits of glibc's vector functions differ from those of the scalar ones.
  tree callee = gimple_call_fndecl(call);
  if (callee != NULL_TREE && !flag_unsafe_math_optimizations &&
      lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)) != NULL_TREE)
    throw Declined{"it " + obstacle_of(call) + ", whose vector form rounds differently"};
}

bool is_copied(gimple* statement) {
  return gimple_code(statement) != GIMPLE_PREDICT && !gimple_nop_p(statement) &&
         !gimple_clobber_p(statement);
}

bool needs_own_frame(gimple* statement) {
  if (auto* phi = dyn_cast<gphi*>(statement)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      if (is_bound_to_frame(gimple_phi_arg_def(phi, i))) return true;
    }
  }
  if (gimple_assign_load_p(statement)) return is_bound_to_frame(gimple_assign_lhs(statement));
  for (unsigned i = gimple_store_p(statement) ? 1 : 0; i < gimple_num_ops(statement); ++i) {
    if (gimple_op(statement, i) != NULL_TREE && is_bound_to_frame(gimple_op(statement, i)))
      return true;
  }
  return false;
}

}  // namespace tbda::plugin::schedule
