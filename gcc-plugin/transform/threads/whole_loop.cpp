#include "gcc-plugin/transform/threads/whole_loop.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/schedule/declined.h"
#include "gcc-plugin/transform/schedule/planning.h"
#include "runtime/threads/abi.h"

namespace tbda::plugin::threads {
namespace {

using outline::Carried;
using schedule::Declined;

constexpr std::size_t most_references = 400;
constexpr std::int64_t most_stack_bytes = 256 << 10;  // a thread has 2 MB or more
constexpr double operations_per_cycle = 2;

/// The one by which all updates of a reduction may be reordered without a change in its bits.
std::optional<tree_code> operator_of(const Carried& reduction) {
  std::set<tree_code> codes;
  for (tree version : reduction.versions) {
    gimple* update = SSA_NAME_DEF_STMT(version);
    if (is_a<gphi*>(update) || gimple_assign_ssa_name_copy_p(update)) continue;
    const tree_code code = gimple_assign_rhs_code(update);
    const bool subtracts =
        code == MINUS_EXPR && reduction.versions.contains(gimple_assign_rhs1(update));
    codes.insert(subtracts ? PLUS_EXPR : code);
  }
  if (codes.size() != 1) return std::nullopt;
  const tree_code code = *codes.begin();
  tree type = TREE_TYPE(reduction.slot.value);
  const bool is_free = TREE_CODE(type) == INTEGER_TYPE
                           ? associative_tree_code(code)
                           : SCALAR_FLOAT_TYPE_P(type) && flag_associative_math &&
                                 (code == PLUS_EXPR || code == MULT_EXPR);
  return is_free ? std::optional(code) : std::nullopt;
}

void classify_scalars(WholeLoop& loop) {
  scev_initialize();
  loop.state = outline::find_state(loop.natural, loop.region);
  scev_finalize();
  for (const Carried& carried : loop.state.carried) {
    if (carried.kind == Carried::Kind::induction || carried.kind == Carried::Kind::result) continue;
    const std::string name = register_variable(carried.slot.value);
    const std::string shown = name.empty() ? "a value" : name;
    if (carried.kind == Carried::Kind::other)
      throw Declined{"each iteration takes " + shown + " from the one before"};
    const std::optional<tree_code> code = operator_of(carried);
    if (!code) throw Declined{"the order of the updates of " + shown + " decides its bits"};
    loop.operators[carried.slot.value] = *code;
  }
}

void require_room_and_own_errno(const WholeLoop& loop) {
  std::int64_t bytes = loop.effects.stack_bytes;
  for (tree local : loop.state.privates) bytes += int_size_in_bytes(TREE_TYPE(local));
  if (bytes > most_stack_bytes) throw Declined{"its variables are too large for a thread's stack"};
  for (const Reference& reference : loop.effects.operations.references) {
    ao_ref memory;
    ao_ref_init(&memory, reference.operand);
    if (loop.effects.sets_errno && targetm.ref_may_alias_errno(&memory))
      throw Declined{"one of its accesses may be to errno, without -fno-math-errno"};
  }
}

std::vector<Index> private_arrays(const WholeLoop& loop) {
  const std::vector<format::Array>& arrays = loop.nest.request.region.arrays;
  std::vector<Index> found;
  for (Index array = 0; array < arrays.size(); ++array) {
    if (arrays[array].base == none) continue;
    tree base = loop.nest.fetches[arrays[array].base].source;
    if (TREE_CODE(base) == ADDR_EXPR &&
        loop.state.privates.contains(get_base_address(TREE_OPERAND(base, 0))))
      found.push_back(array);
  }
  return found;
}

}  // namespace

bool WholeLoop::has_results() const {
  return std::ranges::count(state.carried, Carried::Kind::result, &Carried::kind) > 0;
}

void WholeLoop::for_each_access(
    const std::function<void(const Reference&, const format::Access&)>& visit) const {
  for (const format::Block& block : nest.request.region.blocks) {
    for (const format::Access& access : block.accesses)
      visit(effects.operations.references[access.reference], access);
  }
}

WholeLoop examine(const LoopTree& loops, Index loop) {
  class loop* natural = loops[loop].natural;
  WholeLoop whole{natural, outline::region_of(natural)};
  whole.effects = effects_of(whole.region);
  edge exit = single_exit(natural);
  if (exit == nullptr) throw Declined{"it has several exits"};
  if (exit->src->loop_father != natural ||
      !dominated_by_p(CDI_DOMINATORS, natural->latch, exit->src) ||
      safe_dyn_cast<gcond*>(last_statement(exit->src)) == nullptr)
    throw Declined{"not every iteration comes to the test that ends it"};
  whole.staying = EDGE_SUCC(exit->src, EDGE_SUCC(exit->src, 0) == exit ? 1 : 0);
  return whole;
}

void prove(WholeLoop& loop, const LoopTree& loops, Index index, std::optional<double> work) {
  const Extent extent = schedule::extent_of(loops, {&index, 1});
  for (const Extent::Member& member : extent.members()) {
    if (extent.depth(member.block) >= format::max_region_depth)
      throw Declined{"it is nested too deeply"};
    schedule::require_plain_jumps(extent, member.block);
  }
  const Operations& operations = loop.effects.operations;
  if (operations.references.size() > most_references) throw Declined{"it is too large"};
  classify_scalars(loop);
  require_room_and_own_errno(loop);

  loop.cycles =
      work ? std::lround(1 + (*work + loop.effects.price) / operations_per_cycle) : INT32_MAX;
  loop.nest = schedule::model_only(loops, extent, operations);
  loop.nest.request.options.ignores_cost = !work;
  loop.nest.request.whole = {2 + tbda::threads::least_cycles / loop.cycles, private_arrays(loop)};
  loop.plan = schedule::ask_planner(loop.nest.request);
  if (!loop.plan.obstacle.empty()) throw Declined{loop.plan.obstacle};
}

}  // namespace tbda::plugin::threads
