#include "gcc-plugin/analysis/model/blocks.h"

#include "gcc-plugin/analysis/locals.h"

namespace tbda::plugin {
namespace {

/// Whether every way on from `from` comes to `to` within the same iteration of their loop. Inner
/// loops are taken to end.
bool always_leads_to(const Extent& extent, Index from, Index to) {
  std::vector<bool> is_reached(to - from + 1);
  is_reached[0] = true;
  for (Index at = from; at < to; ++at) {
    if (!is_reached[at - from]) continue;
    for (edge jump : extent.successors(extent.members()[at].block)) {
      const Index next = extent.position(jump->dest);
      if (next <= from || next > to) return false;
      is_reached[next - from] = true;
    }
  }
  return true;
}

/// The position of an earlier block of the same loop that runs exactly when this one does.
Index twin_of(const Extent& extent, Index position) {
  auto [block, loop] = extent.members()[position];
  if (extent.is_header(block)) return none;
  for (basic_block above = get_immediate_dominator(CDI_DOMINATORS, block); extent.contains(above);
       above = get_immediate_dominator(CDI_DOMINATORS, above)) {
    if (extent.loop_of(above) != loop) continue;
    if (always_leads_to(extent, extent.position(above), position)) return extent.position(above);
    if (extent.is_header(above)) break;
  }
  return none;
}

class BlockBuilder {
 public:
  BlockBuilder(const Extent& extent, const Operations& operations, Algebra& algebra, Values& values,
               Accesses& accesses, const BlockHooks& hooks)
      : hooks_(hooks),
        extent_(extent),
        operations_(operations),
        algebra_(algebra),
        values_(values),
        accesses_(accesses) {
    for (Index index = 0; index < operations.references.size(); ++index) {
      gimple* statement = operations.references[index].statement;
      if (extent.contains(gimple_bb(statement)) && (!hooks.is_wanted || hooks.is_wanted(index))) {
        references_[statement].push_back(index);
      }
    }
  }

  std::vector<format::Block> build() {
    for (Index position = 0; position < extent_.members().size(); ++position) {
      basic_block block = extent_.members()[position].block;
      if (!continues_last(position)) open(position);
      numbers_.push_back(blocks_.size() - 1);
      if (hooks_.place) hooks_.place(block, numbers_.back());
      const Index loop = extent_.loop_of(block);
      blocks_.back().repeats = loop != none && extent_.natural(loop)->latch == block;
      for (gimple* statement : statements_of(block)) add_accesses(statement);
    }
    for (const Extent::Member& member : extent_.members()) add_inputs(member.block);
    for (format::Block& block : blocks_) mark_trusted(block);
    return std::move(blocks_);
  }

 private:
  bool continues_last(Index position) const {
    if (position == 0) return false;
    auto [block, loop] = extent_.members()[position];
    auto [previous, previous_loop] = extent_.members()[position - 1];
    return loop == previous_loop && single_pred_p(block) && single_pred(block) == previous &&
           extent_.successors(previous).size() == 1;
  }

  void open(Index position) {
    format::Block block;
    block.loop = extent_.members()[position].loop;
    if (const Index twin = twin_of(extent_, position); twin != none) block.twin = numbers_[twin];
    for (edge jump : *extent_.members()[position].block->preds) {
      const Index from = extent_.position(jump->src);
      if (from >= position) continue;
      block.branches.push_back({numbers_[from], algebra_.as_condition(values_.condition_of(jump),
                                                                      hooks_.depth_of_bounds)});
    }
    blocks_.push_back(std::move(block));
  }

  void add_accesses(gimple* statement) {
    std::vector<format::Access>& added = blocks_.back().accesses;
    tree local = values_.depth_of(statement) > 0 ? forgotten_at(statement) : NULL_TREE;
    if (local != NULL_TREE) added.push_back(accesses_.end_of(local, statement));
    Index position = added.size();
    for (const Index index : references_[statement]) {
      added.push_back(accesses_.of(operations_.references[index], index));
      if (!operations_.references[index].is_after) position = added.size();
    }
    if (hooks_.visit) hooks_.visit(statement, blocks_.size() - 1, position);
  }

  void mark_trusted(format::Block& block) const {
    for (format::Access& access : block.accesses) {
      if (access.reference == none) continue;
      const Reference& reference = operations_.references[access.reference];
      access.is_trusted = !reference.is_scalar() && values_.trusts(reference.statement);
    }
  }

  /// The blocks whose accesses the value of an SSA name comes from, within one iteration.
  const std::set<Index>& origins_of(tree name) {
    if (const auto found = origins_.find(name); found != origins_.end()) return found->second;
    std::set<Index>& origins = origins_[name];
    gimple* definition = SSA_NAME_DEF_STMT(name);
    basic_block home = gimple_bb(definition);
    if (!extent_.contains(home)) return origins;
    if (!references_[definition].empty()) {
      origins.insert(numbers_[extent_.position(home)]);
    } else if (auto* phi = dyn_cast<gphi*>(definition)) {
      for (edge jump : *home->preds) {
        if (extent_.position(jump->src) >= extent_.position(home)) continue;
        add_origins(PHI_ARG_DEF_FROM_EDGE(phi, jump), origins);
      }
    } else {
      add_used_origins(definition, origins);
    }
    return origins;
  }

  void add_origins(tree value, std::set<Index>& origins) {
    if (TREE_CODE(value) != SSA_NAME) return;
    const std::set<Index> more = origins_of(value);
    origins.insert(more.begin(), more.end());
  }

  void add_used_origins(gimple* statement, std::set<Index>& origins) {
    ssa_op_iter operands;
    tree name = NULL_TREE;
    FOR_EACH_SSA_TREE_OPERAND(name, statement, operands, SSA_OP_USE) add_origins(name, origins);
  }

  void add_inputs(basic_block block) {
    const Index number = numbers_[extent_.position(block)];
    std::vector<Index>& inputs = blocks_[number].inputs;
    std::set<Index> origins(inputs.begin(), inputs.end());
    for (gimple* statement : statements_of(block)) {
      // In this order each name's operands are known already, which keeps the recursion shallow.
      tree result = gimple_get_lhs(statement);
      if (result != NULL_TREE && TREE_CODE(result) == SSA_NAME) origins_of(result);
      if (!references_[statement].empty()) add_used_origins(statement, origins);
    }
    inputs.assign(origins.begin(), origins.lower_bound(number));
  }

  const BlockHooks& hooks_;
  const Extent& extent_;
  const Operations& operations_;
  Algebra& algebra_;
  Values& values_;
  Accesses& accesses_;
  std::unordered_map<gimple*, std::vector<Index>> references_;
  std::unordered_map<tree, std::set<Index>> origins_;
  std::vector<format::Block> blocks_;
  std::vector<Index> numbers_;  // by position: the block that it became part of
};

}  // namespace

std::vector<format::Block> describe_blocks(const Extent& extent, const Operations& operations,
                                           Algebra& algebra, Values& values, Accesses& accesses,
                                           const BlockHooks& hooks) {
  return BlockBuilder(extent, operations, algebra, values, accesses, hooks).build();
}

}  // namespace tbda::plugin
