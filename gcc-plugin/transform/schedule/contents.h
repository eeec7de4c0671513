// Whether a nest does only what a new schedule can reorder.
#pragma once

#include "gcc-plugin/analysis/model/extent.h"
#include "gcc-plugin/analysis/operations.h"

namespace tbda::plugin::schedule {

struct Contents {
  Operations operations;  // only its loads and stores
  bool suits_threads = true;
  bool sets_errno = false;
};

/// Of neighbouring loops, with the blocks between them and the one behind the last, whose edges
/// must have been split. Throws `Declined`, as does the next.
Extent extent_of(const LoopTree& loops, std::span<const Index> run);

Contents inspect(const Extent& extent);

// Parts of that, which hold for any loop that is to go to threads.
void require_plain_jumps(const Extent& extent, basic_block block);
void require_plain_address(tree place);
void require_one_rounding(gcall* call);

/// Hints and the ends of lives are not.
bool is_copied(gimple* statement);

/// Whether a copy of the statement, with another memory operand, could not stand in another
/// function.
bool needs_own_frame(gimple* statement);

/// The blocks from a loop's only exit up to the next loop's header, if they have no branch.
std::optional<std::vector<basic_block>> blocks_between(class loop* first, class loop* second);

}  // namespace tbda::plugin::schedule
