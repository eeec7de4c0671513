// A region's control flow, without the blocks that only pass control on.
#pragma once

#include "gcc-plugin/analysis/model/accesses.h"

namespace tbda::plugin {

/// The blocks hold `Value`s, where the notes hold final indices.
std::vector<format::Block> describe_blocks(
    const Extent& extent, const Operations& operations, Algebra& algebra, Values& values,
    Accesses& accesses, const std::function<bool(Index reference)>& is_wanted = nullptr);

}  // namespace tbda::plugin
