#include "gcc-plugin/analysis/inductions.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

/// A variable, a member of one, or what a pointer variable refers to, but no element of an array.
bool is_variable(tree place) {
  while (TREE_CODE(place) == COMPONENT_REF) place = TREE_OPERAND(place, 0);
  if (TREE_CODE(place) != MEM_REF) return DECL_P(place);
  const std::optional<ByteRange> range = byte_range_of(place);
  if (!range) return false;
  tree base = range->base;
  return DECL_P(base) || (TREE_CODE(base) == SSA_NAME && SSA_NAME_VAR(base) != NULL_TREE);
}

/// Whether it is all in the loop itself. GCC does not see an inner loop that never repeats.
bool lies_directly_in(const Recurrence& recurrence, const LoopTree& loops, Index loop) {
  return std::ranges::all_of(
      recurrence.chain, [&](tree name) { return loops.loop_of(SSA_NAME_DEF_STMT(name)) == loop; });
}

}  // namespace

std::optional<std::int64_t> Induction::constant_step() const {
  if (step == NULL_TREE || TREE_CODE(step) != INTEGER_CST ||
      !is_countable_type(TREE_TYPE(variable)))
    return std::nullopt;
  // Unsigned types subtract by adding the complement.
  const std::int64_t value = sext_hwi(TREE_INT_CST_LOW(step), TYPE_PRECISION(TREE_TYPE(variable)));
  return value != INT64_MIN ? std::optional(value) : std::nullopt;
}

Inductions::Inductions(const LoopTree& loops) {
  for (Index loop = 0; loop < loops.loops().size(); ++loop) {
    if (loops[loop].natural == nullptr || loops[loop].natural->latch == nullptr) continue;
    find_in_memory(loops, loop);
    find_in_registers(loops, loop);
  }
}

void Inductions::find_in_registers(const LoopTree& loops, Index loop) {
  class loop* natural = loops[loop].natural;
  Roots roots;
  // As in `for (i = 0; i < n; i += image->stride) pixels[i] = 0`.
  const auto stores_elsewhere = [&](gimple* writer, gimple* load) {
    return loops.loop_of(load) == loop && is_gimple_assign(writer) && !is_memory_step(writer) &&
           roots.of(gimple_assign_lhs(writer)) != roots.of(gimple_assign_rhs1(load));
  };
  for (gphi* phi : phis_of(natural->header)) {
    // One for each, since only the excuses that an induction variable needs are to be kept.
    Evolution evolution(natural, {.is_excused = stores_elsewhere});
    const std::optional<Recurrence> recurrence = evolution.recurrence_of(phi);
    if (!recurrence || !lies_directly_in(*recurrence, loops, loop)) continue;
    stepped_.insert(recurrence->chain.begin(), recurrence->chain.end());
    amounts_.insert(evolution.excused_loads().begin(), evolution.excused_loads().end());
    tree current = gimple_phi_result(phi);
    inductions_.push_back({loop, current, register_variable(current), recurrence->step});
  }
}

void Inductions::find_in_memory(const LoopTree& loops, Index loop) {
  Evolution evolution(loops[loop].natural);
  const std::vector<gimple*>& writers = evolution.writers();
  std::unordered_map<gimple*, gimple*> loads;
  for (gimple* store : writers) {
    const std::optional<Recurrence> recurrence = evolution.recurrence_of_store(store);
    if (recurrence && loops.loop_of(store) == loop && lies_directly_in(*recurrence, loops, loop) &&
        is_variable(gimple_assign_lhs(store))) {
      loads[store] = SSA_NAME_DEF_STMT(recurrence->chain.back());
    }
  }
  for (gimple* store : writers) {
    if (!loads.contains(store) || is_memory_step(store)) continue;
    tree place = gimple_assign_lhs(store);
    std::vector<gimple*> stores;
    std::copy_if(writers.begin(), writers.end(), std::back_inserter(stores), [&](gimple* writer) {
      return gimple_store_p(writer) &&
             (is_same_place(gimple_get_lhs(writer), place) || stmt_kills_ref_p(writer, place));
    });
    if (!std::all_of(stores.begin(), stores.end(), [&](gimple* s) { return loads.contains(s); })) {
      continue;
    }
    for (gimple* step : stores) memory_steps_.insert({step, loads[step]});
    tree step = stores.size() == 1 ? evolution.recurrence_of_store(store)->step : NULL_TREE;
    inductions_.push_back({loop, place, root_variable(place), step});
  }
}

bool is_invariant(tree value, const LoopTree& loops, Index loop) {
  if (class loop* natural = loops[loop].natural) return Evolution(natural).is_invariant(value);
  if (TREE_CODE(value) != SSA_NAME) return is_gimple_min_invariant(value);
  return SSA_NAME_IS_DEFAULT_DEF(value) ||
         !loops.contains(loop, gimple_bb(SSA_NAME_DEF_STMT(value)));
}

}  // namespace tbda::plugin
