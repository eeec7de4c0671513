// Blocks are split so that each has one position. A block without a marker lies in the innermost
// loop that holds all its predecessors. Last, GCC's natural loops are matched with the marked ones;
// those left over, made of `goto` or by OpenMP, join the tree.
#include "gcc-plugin/analysis/loop_tree.h"

#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

using format::LoopForm;

void split_blocks_at_markers() {
  for (basic_block block : all_blocks()) {
    // No event can stand on an abnormal or exceptional edge, so these arrive before the marker.
    bool may_start_block = !has_abnormal_or_eh_predecessor(block);
    for (gimple* statement : statements_of(block)) {
      if (is_marker(statement) && marked_position(statement) && !may_start_block) {
        gimple_stmt_iterator previous = gsi_for_stmt(statement);
        gsi_prev(&previous);
        split_block(gimple_bb(statement), gsi_stmt(previous));
      }
      may_start_block = false;
    }
  }
}

/// The dispatcher of `longjmp` follows every call, so it tells nothing about where its targets lie.
bool tells_position(edge incoming) {
  gimple* last = incoming->src->index == ENTRY_BLOCK ? nullptr : last_statement(incoming->src);
  return last == nullptr || !gimple_call_internal_p(last, IFN_ABNORMAL_DISPATCHER);
}

tree user_label_of(basic_block block) {
  for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    auto* label = dyn_cast<glabel*>(gsi_stmt(at));
    if (label == nullptr) break;
    tree decl = gimple_label_label(label);
    if (!DECL_ARTIFICIAL(decl) || name_of(decl).starts_with("__label_")) return decl;
  }
  return NULL_TREE;
}

location_t first_location(std::span<basic_block> blocks) {
  for (basic_block block : blocks) {
    for (gimple* statement : statements_of(block)) {
      if (gimple_has_location(statement)) return gimple_location(statement);
    }
  }
  return DECL_SOURCE_LOCATION(current_function_decl);
}

}  // namespace

LoopTree::LoopTree() {
  split_blocks_at_markers();
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  calculate_dominance_info(CDI_DOMINATORS);
  read_markers();
  spread_positions();
  for (class loop* outer = current_loops->tree_root->inner; outer != nullptr; outer = outer->next) {
    match_natural_loop(outer);
  }
  sort_loops();
}

bool LoopTree::encloses(Index outer, Index inner) const {
  while (inner != outer && inner != none) inner = parent(inner);
  return inner == outer;
}

Index LoopTree::common_loop(Index a, Index b) const {
  while (!encloses(a, b)) a = parent(a);
  return a;
}

Position LoopTree::lifted(Position position, Index loop) const {
  while (position.loop != loop) position = loops_[position.loop].outside;
  return position;
}

bool LoopTree::starts_iteration(edge jump) const {
  const Position from = position(jump->src);
  const Position to = position(jump->dest);
  const Index loop = common_loop(from.loop, to.loop);
  if (loop == none) return false;
  if (!loops_[loop].is_marked) return jump->dest == loops_[loop].natural->header;
  return lifted(from, loop).phase != Phase::head && lifted(to, loop).phase == Phase::head;
}

void LoopTree::read_markers() {
  positions_.resize(last_basic_block_for_fn(cfun));
  is_placed_.resize(positions_.size());
  for (gimple* statement : all_statements()) {
    if (!is_marker(statement)) continue;
    basic_block block = gimple_bb(statement);
    if (const std::optional<Position> marked = marked_position(statement)) {
      positions_[block->index] = adopt(*marked);
      is_placed_[block->index] = true;
    } else {
      openmp_loops_[block->loop_father] = {gimple_location(statement), block};
    }
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_remove(&at, true);
  }
}

Position LoopTree::adopt(Position marked) {
  if (marked.loop == none) return {};
  if (!adopted_.contains(marked.loop)) {
    const MarkedLoop& loop = marked_loop(marked.loop);
    const Position outside = adopt(loop.outside);
    adopted_[marked.loop] = loops_.size();
    loops_.push_back(
        {.outside = outside, .form = loop.form, .location = loop.location, .marked = marked.loop});
  }
  return {adopted_[marked.loop], marked.phase};
}

void LoopTree::spread_positions() {
  std::vector<int> order(n_basic_blocks_for_fn(cfun));
  order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
  std::vector<bool> is_known = is_placed_;
  is_known[ENTRY_BLOCK] = true;

  // Positions only move outwards, so this ends.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const int index : order) {
      if (is_placed_[index]) continue;
      basic_block block = BASIC_BLOCK_FOR_FN(cfun, index);
      std::optional<Position> met;
      if (is_known[index]) met = positions_[index];
      for (edge incoming : *block->preds) {
        if (!is_known[incoming->src->index] || !tells_position(incoming)) continue;
        met = met ? meet(*met, position(incoming->src), block) : position(incoming->src);
      }
      changed |= !is_known[index] || met != positions_[index];
      positions_[index] = met.value_or(Position{});
      is_known[index] = true;
    }
  }
}

Position LoopTree::meet(Position a, Position b, basic_block block) const {
  const Index loop = common_loop(a.loop, b.loop);
  a = lifted(a, loop);
  b = lifted(b, loop);
  if (a == b) return a;
  const bool is_head = a.phase == Phase::head || b.phase == Phase::head;
  return {loop, is_head && block->loop_father->header == block ? Phase::head : Phase::body};
}

void LoopTree::match_natural_loop(class loop* natural) {
  std::vector<basic_block> blocks = blocks_of_loop(natural);
  const Position header = position(natural->header);
  const auto is_inside = [&](basic_block block) { return contains(header.loop, block); };
  const auto is_past_head = [&](basic_block block) {
    return lifted(position(block), header.loop).phase != Phase::head;
  };

  // A cycle that leaves the loop around its header does not nest with the source's loops.
  if (std::all_of(blocks.begin(), blocks.end(), is_inside)) {
    if (header.phase == Phase::head && std::any_of(blocks.begin(), blocks.end(), is_past_head)) {
      loops_[header.loop].natural = natural;
    } else if (natural->latch != nullptr && !has_abnormal_or_eh_predecessor(natural->header)) {
      add_unmarked_loop(natural, blocks);
    }
  }
  for (class loop* inner = natural->inner; inner != nullptr; inner = inner->next) {
    match_natural_loop(inner);
  }
}

void LoopTree::add_unmarked_loop(class loop* natural, std::span<basic_block> blocks) {
  SourceLoop loop{position(natural->header), LoopForm::implicit, first_location(blocks), natural,
                  false};
  basic_block body = natural->header;
  if (const auto openmp = openmp_loops_.find(natural); openmp != openmp_loops_.end()) {
    loop.form = LoopForm::for_loop;
    loop.is_openmp = true;
    loop.location = openmp->second.first;
    // `omp simd` has its test at the top.
    loop.is_marked =
        loop_exits_from_bb_p(natural, natural->header) && openmp->second.second != body;
    if (loop.is_marked) body = openmp->second.second;
  } else if (tree label = user_label_of(natural->header)) {
    loop.form = LoopForm::goto_loop;
    loop.location = DECL_SOURCE_LOCATION(label);
  }
  const Position inside{static_cast<Index>(loops_.size()), Phase::body};
  loops_.push_back(loop);

  // What stood directly in the loop around, a block or a whole marked loop, now stands in this one.
  for (basic_block block : blocks) {
    Position* outermost = &positions_[block->index];
    while (outermost->loop != loop.outside.loop && outermost->loop != inside.loop) {
      outermost = &loops_[outermost->loop].outside;
    }
    *outermost = inside;
    if (!dominated_by_p(CDI_DOMINATORS, block, body)) outermost->phase = Phase::head;
  }
}

void LoopTree::sort_loops() {
  std::multimap<Index, Index> children;
  std::vector<Index> by_location(loops_.size());
  std::iota(by_location.begin(), by_location.end(), 0);
  std::stable_sort(by_location.begin(), by_location.end(), [&](Index a, Index b) {
    const expanded_location first = expand_location(loops_[a].location);
    const expanded_location second = expand_location(loops_[b].location);
    return std::tie(first.line, first.column) < std::tie(second.line, second.column);
  });
  for (const Index loop : by_location) children.emplace(parent(loop), loop);

  std::vector<SourceLoop> sorted;
  std::vector<Index> renumbered(loops_.size());
  const std::function<void(Index)> add_children = [&](Index loop) {
    for (auto [child, end] = children.equal_range(loop); child != end; ++child) {
      renumbered[child->second] = sorted.size();
      sorted.push_back(loops_[child->second]);
      add_children(child->second);
    }
  };
  add_children(none);

  const auto renumber = [&](Position& position) {
    if (position.loop != none) position.loop = renumbered[position.loop];
  };
  for (SourceLoop& loop : sorted) renumber(loop.outside);
  for (Position& position : positions_) renumber(position);
  loops_ = std::move(sorted);
}

}  // namespace tbda::plugin
