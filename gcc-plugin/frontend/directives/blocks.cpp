// The constructs that promise nothing of their own.
#include "gcc-plugin/compat/constructs.h"
#include "gcc-plugin/frontend/directives/lowering.h"

namespace tbda::plugin::directives {

using abi::Own;
using abi::Step;

tree Lowering::lower_block(tree construct) {
  const tree_code code = TREE_CODE(construct);
  Block block(input_location);
  lower_within(&OMP_BODY(construct));
  tree body = OMP_BODY(construct);
  if (code == OMP_SECTION) {
    block.add_if(block.own(Own::is_turn, boolean_true_node), body);
  } else if (code == OMP_MASTER || code == omp_masked) {
    tree filter = code == OMP_MASTER
                      ? NULL_TREE
                      : operand_of(clauses_in(OMP_CLAUSES(construct)), omp_clause_filter);
    if (filter != NULL_TREE) block.add(note(Step::asks, none));
    block.add_if(compare(EQ_EXPR, block.own(Own::thread, constant(0)),
                         filter != NULL_TREE ? filter : constant(0)),
                 body);
  } else if (code == OMP_CRITICAL) {
    tree name = OMP_CRITICAL_NAME(construct);
    // The top bit keeps it apart from the address of any lock.
    tree hash = constant(htab_hash_string(name != NULL_TREE ? IDENTIFIER_POINTER(name) : "") |
                         abi::Word{1} << 63);
    block.add(call("exclude", none, {constant(static_cast<int>(Step::lock)), hash, constant(0)}));
    block.add(body);
    block.add(call("exclude", none, {constant(static_cast<int>(Step::unlock)), hash, constant(0)}));
  } else if (code == OMP_TASKGROUP) {
    block.add(between(Step::taskgroup, body, Step::taskgroup_end, block.location()));
    end_task_reductions(clauses_in(OMP_TASKGROUP_CLAUSES(construct)), block);
  } else if (code == OMP_ORDERED) {
    lower_ordered(construct, block);
  } else {
    block.add(body);
  }
  return block.finish();
}

/// Iterations run in their order anyway, so nothing has to wait.
void Lowering::lower_ordered(tree construct, Block& block) {
  const Environment::Construct* loop = environment_.find({OMP_FOR, OMP_SIMD});
  format::Directive* noted = loop != nullptr ? &directive_at(loop->directive).note : nullptr;
  if (noted == nullptr || !noted->doacross) {
    if (noted != nullptr) noted->is_ordered = true;
    return block.add(
        between(Step::ordered, OMP_BODY(construct), Step::ordered_end, block.location()));
  }
  const std::uint32_t line = LOCATION_LINE(block.location());
  for (tree clause : clauses_in(OMP_ORDERED_CLAUSES(construct))) {
    (is_sink(clause) ? noted->doacross->wait_line : noted->doacross->post_line) = line;
    if (!is_sink(clause)) continue;
    std::vector<std::int64_t>& distances = noted->doacross->waits.emplace_back();
    for (tree entry = OMP_CLAUSE_DECL(clause); entry != NULL_TREE; entry = TREE_CHAIN(entry)) {
      const std::optional<std::int64_t> distance = distance_of(entry, distances.size());
      if (!distance) noted->unchecked = "it waits at a distance that is not constant";
      distances.push_back(distance.value_or(0));
    }
  }
}

/// gfortran divides the offset by the step of a loop that it counts from 0.
std::optional<std::int64_t> Lowering::distance_of(tree entry, int level) const {
  tree offset = TREE_PURPOSE(entry);
  if (level >= nests_.back()->depth()) return std::nullopt;
  std::optional<std::int64_t> step = nests_.back()->constant_step(level);
  if (TREE_CODE(offset) == TRUNC_DIV_EXPR) {
    tree divisor = TREE_OPERAND(offset, 1);
    step = tree_fits_shwi_p(divisor) ? std::optional(tree_to_shwi(divisor)) : std::nullopt;
    offset = TREE_OPERAND(offset, 0);
  }
  if (TREE_CODE(offset) != INTEGER_CST || step.value_or(0) == 0) return std::nullopt;
  return (is_negative_offset(entry) ? 1 : -1) * std::abs(int_cst_value(offset)) / step.value_or(1);
}

}  // namespace tbda::plugin::directives
