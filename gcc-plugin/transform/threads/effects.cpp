#include "gcc-plugin/transform/threads/effects.h"

#include "gcc-plugin/analysis/cost.h"
#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/schedule/declined.h"

namespace tbda::plugin::threads {
namespace {

using outline::CallKind;
using schedule::Declined;

constexpr std::size_t most_statements = 3000;  // with each callee counted at each call

/// With whether each is written.
std::vector<std::pair<tree, bool>> memory_operands(gimple* statement) {
  std::vector<std::pair<tree, bool>> operands;
  for (unsigned i = 0; i < gimple_num_ops(statement); ++i) {
    tree operand = gimple_op(statement, i);
    if (operand == NULL_TREE || !(SSA_VAR_P(operand) || REFERENCE_CLASS_P(operand))) continue;
    tree base = get_base_address(operand);
    if (base == NULL_TREE) throw Declined{"it copies an object of variable size"};
    if (TREE_CODE(base) != SSA_NAME && !is_constant_object(base))
      operands.emplace_back(operand, operand == gimple_get_lhs(statement) && i == 0);
  }
  return operands;
}

/// Another unit may have given a structure a flexible array.
bool has_known_size(tree global) {
  return tree_fits_uhwi_p(DECL_SIZE_UNIT(global)) && !integer_zerop(DECL_SIZE_UNIT(global)) &&
         !(DECL_EXTERNAL(global) && RECORD_OR_UNION_TYPE_P(TREE_TYPE(global)));
}

/// Such a result is written by the callee's own statements, and is no reference of the call.
bool builds_in_place(gcall* call) {
  tree result = gimple_call_lhs(call);
  return result != NULL_TREE && TREE_ADDRESSABLE(TREE_TYPE(result));
}

class EffectFinder {
 public:
  Effects find(const outline::Region& region) && {
    for (basic_block block : region) {
      for (gimple* statement : outline::effective_statements(block)) add(statement);
    }
    return std::move(effects_);
  }

 private:
  /// Of one call in the loop, and all that follow from it.
  struct Reach {
    std::vector<tree> globals;
    bool is_contained = true;
  };

  void add(gimple* statement) {
    if (stmt_could_throw_p(cfun, statement)) throw Declined{"it may throw"};
    std::vector<Reference>& references = effects_.operations.references;
    for (const auto& [place, is_write] : memory_operands(statement))
      schedule::require_plain_address(place);
    std::ranges::copy(memory_references(statement), std::back_inserter(references));

    Reach reach;
    follow(statement, reach);
    if (!reach.is_contained) effects_.calls_to_inline.push_back(as_a<gcall*>(statement));
    for (tree global : reach.globals) {
      references.push_back({statement, false, global, build_fold_addr_expr(global),
                            DECL_SIZE_UNIT(global), root_variable(global)});
    }
  }

  void follow(gimple* statement, Reach& reach) {
    if (++statements_ > most_statements) throw Declined{"it is too large"};
    effects_.price += price_of(statement);
    auto* call = dyn_cast<gcall*>(statement);
    if (call == nullptr) return;
    schedule::require_one_rounding(call);
    const CallKind kind = outline::kind_of(call);
    if (kind == CallKind::visible) return follow_callee(call, reach);
    // A function without arguments may tell which thread runs it.
    if (kind != CallKind::harmless || gimple_call_num_args(call) == 0 || builds_in_place(call))
      throw Declined{"it " + obstacle_of(call)};
    effects_.sets_errno = effects_.sets_errno || gimple_vdef(call) != NULL_TREE;
  }

  void follow_callee(gcall* call, Reach& reach) {
    function* callee = outline::callee_of(call);
    const outline::Region body = outline::region_of(callee);
    if (std::ssize(body) + 1 != n_basic_blocks_for_fn(callee))  // all but the exit
      throw Declined{"it " + obstacle_of(call) + ", which may not return"};
    effects_.has_callees = true;
    for (tree local : callee->local_decls) {
      if (!is_global_var(local))
        effects_.stack_bytes += std::max<std::int64_t>(0, int_size_in_bytes(TREE_TYPE(local)));
    }
    for (basic_block block : body) {
      for (gimple* statement : outline::effective_statements(block)) {
        for (const auto& [place, is_write] : memory_operands(statement))
          add_to_reach(get_base_address(place), is_write, reach);
        follow(statement, reach);
      }
    }
  }

  static void add_to_reach(tree base, bool is_write, Reach& reach) {
    if (DECL_P(base) && !is_global_var(base)) return;
    if (!VAR_P(base) || is_write || !has_known_size(base)) {
      reach.is_contained = false;
    } else if (std::ranges::count(reach.globals, base) == 0) {
      reach.globals.push_back(base);
    }
  }

  Effects effects_;
  std::size_t statements_ = 0;
};

}  // namespace

Effects effects_of(const outline::Region& region) {
  if (const std::optional<outline::Obstacle> obstacle = outline::find_obstacle(region))
    throw Declined{"it " + obstacle->reason};
  return EffectFinder().find(region);
}

}  // namespace tbda::plugin::threads
