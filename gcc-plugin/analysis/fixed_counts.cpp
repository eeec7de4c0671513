// A count is fixed if some test that leaves the loop is computed from nothing but constants, the
// loop's own counters, and the counters of fixed loops around it:
//
//     do m = 1, 5           fixed
//       do k = m + 1, 5     fixed
//         do i = 1, n       not, and neither is a `do j = 1, i` within it
#include "gcc-plugin/analysis/fixed_counts.h"

#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

bool is_fixed_test(gimple* test, Index loop, const LoopTree& loops, const format::Function& notes) {
  std::vector<tree> pending = operand_names(test, SSA_OP_USE);
  std::unordered_set<tree> seen;
  bool has_counter = false;
  while (!pending.empty()) {
    tree value = pending.back();
    pending.pop_back();
    if (TREE_CODE(value) != SSA_NAME || !seen.insert(value).second) continue;
    gimple* definition = SSA_NAME_DEF_STMT(value);
    if (auto* phi = dyn_cast<gphi*>(definition)) {
      const Index owner = loops.loop_of(phi);
      if (owner == none || loops[owner].natural == nullptr ||
          loops[owner].natural->header != gimple_bb(phi) ||
          (owner != loop && !notes.loops[owner].has_fixed_count))
        return false;
      has_counter |= owner == loop;
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        pending.push_back(gimple_phi_arg_def(phi, i));
    } else if (is_gimple_assign(definition) && !gimple_assign_load_p(definition)) {
      std::ranges::copy(operand_names(definition, SSA_OP_USE), std::back_inserter(pending));
    } else {
      return false;
    }
  }
  return has_counter;
}

}  // namespace

void note_fixed_counts(const LoopTree& loops, format::Function& notes) {
  for (Index loop = 0; loop < loops.loops().size(); ++loop) {
    class loop* natural = loops[loop].natural;
    if (natural == nullptr) continue;
    notes.loops[loop].has_fixed_count =
        std::ranges::any_of(blocks_of_loop(natural), [&](basic_block block) {
          gimple* test = last_statement(block);
          return test != nullptr && is_a<gcond*>(test) && loop_exits_from_bb_p(natural, block) &&
                 is_fixed_test(test, loop, loops, notes);
        });
  }
}

}  // namespace tbda::plugin
