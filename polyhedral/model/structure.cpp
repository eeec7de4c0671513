#include "polyhedral/model/structure.h"

#include <algorithm>
#include <bit>

namespace tbda::polyhedral {

using format::Opcode;

Structure::Structure(const format::Function& function, const format::Region& region)
    : function_(function), region_(region) {
  for (Index block = 0; block < region_.blocks.size(); ++block) add_block(block);
  for (const format::Expression& expression : region_.expressions) add_expression(expression);
}

void Structure::add_block(Index index) {
  const format::Block& block = region_.blocks[index];
  const Index outside = function_.loops[region_.blocks[0].loop].parent;
  std::vector<Index>& loops = loops_.emplace_back();
  for (Index loop = block.loop; loop != none && loop != outside;
       loop = function_.loops[loop].parent) {
    loops.insert(loops.begin(), loop);
  }
  max_depth_ = std::max(max_depth_, depth(index));

  std::vector<bool> ancestors(region_.blocks.size());
  std::vector<bool> dominators(region_.blocks.size(), index > 0);
  for (const format::Branch& branch : block.branches) {
    // By the time that a loop is left, any of its blocks may have run.
    const int shared = common_depth(branch.from, index);
    const bool leaves_loop = depth(branch.from) > shared;
    for (Index other = 0; other < ancestors.size(); ++other) {
      const bool is_in_loop_left =
          leaves_loop && other < index && common_depth(other, branch.from) > shared;
      ancestors[other] = ancestors[other] || reaches(other, branch.from) || is_in_loop_left;
      dominators[other] = dominators[other] && dominates(other, branch.from);
    }
  }
  ancestors[index] = dominators[index] = true;
  ancestors_.push_back(std::move(ancestors));
  dominators_.push_back(std::move(dominators));

  for (const format::Access& access : block.accesses) {
    const bool is_reference = access.reference != none;
    sites_.push_back(
        {&access, is_reference ? &function_.references[access.reference] : nullptr, index});
  }
}

void Structure::add_expression(const format::Expression& expression) {
  unsigned loops = 0;
  bool has_data = expression.op == Opcode::data;
  for (const Index operand : expression.operands) {
    loops |= varies_with_[operand];
    has_data = has_data || has_data_[operand];
  }
  if (expression.op == Opcode::iteration) loops = 1U << expression.value;
  if (expression.op == Opcode::data) loops = (1U << expression.value) - 1;
  if (expression.op == Opcode::first_failure) loops &= (1U << expression.value) - 1;
  varies_with_.push_back(loops);
  has_data_.push_back(has_data);
}

std::vector<Index> Structure::statements() const {
  std::vector<Index> blocks;
  for (const Site& site : sites_) {
    const bool is_new = blocks.empty() || blocks.back() != site.block;
    if (is_new && site.reference != nullptr) blocks.push_back(site.block);
  }
  return blocks;
}

int Structure::common_depth(Index a, Index b) const {
  return std::ranges::mismatch(loops_[a], loops_[b]).in1 - loops_[a].begin();
}

bool Structure::is_header(Index block) const {
  return block == 0 || common_depth(block - 1, block) < depth(block);
}

Index Structure::latch_of(Index loop) const {
  const auto latch = std::ranges::find_if(region_.blocks, [&](const format::Block& block) {
    return block.repeats && block.loop == loop;
  });
  return latch != region_.blocks.end() ? latch - region_.blocks.begin() : none;
}

int Structure::depth_of_expression(Index expression) const {
  return std::bit_width(varies_with_[expression]);
}

bool Structure::betrays(Index write, Index load) const {
  const format::Access& a = *sites_[write].access;
  const format::Access& b = *sites_[load].access;
  const format::Expression& offset = region_.expressions[a.offset];
  const bool is_followed = a.array == b.array && a.root == b.root && a.row.empty() &&
                           a.offset == b.offset && a.size == b.size && offset.op == Opcode::sum &&
                           offset.operands.empty();
  const bool is_within_trust = a.frame >= b.frame && a.frame <= b.last_frame;
  return b.is_trusted && sites_[load].is_read() && is_within_trust && !is_followed;
}

}  // namespace tbda::polyhedral
