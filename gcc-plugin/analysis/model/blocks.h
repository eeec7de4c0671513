// A region's control flow, without the blocks that only pass control on.
#pragma once

#include "gcc-plugin/analysis/model/accesses.h"

namespace tbda::plugin {

struct BlockHooks {
  std::function<bool(Index reference)> is_wanted = nullptr;
  /// `position` is the number of the block's accesses that are made before a callee starts.
  std::function<void(gimple* statement, Index block, Index position)> visit = nullptr;
  int depth_of_bounds = -1;  // as `Algebra::as_condition` takes it
  /// Tells which block each member of the extent has become part of.
  std::function<void(basic_block member, Index block)> place = nullptr;
};

/// The blocks hold `Value`s, where the notes hold final indices.
std::vector<format::Block> describe_blocks(const Extent& extent, const Operations& operations,
                                           Algebra& algebra, Values& values, Accesses& accesses,
                                           const BlockHooks& hooks = {});

}  // namespace tbda::plugin
