// What a thread's copy of an array with a handle needs: its size, and which of its bytes are sums.
#pragma once

#include <span>

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// The bytes of a copy. With `has_contents` they are read from the original, and so must be its
/// own. It adds the conditions under which that number can be had, and the copy is worth making.
std::optional<Formula> size_of_copy(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    bool has_contents, const Hints& hints, Guards& guards);

/// Only the run knows the size of some copies, which must not outweigh the loop.
[[nodiscard]] bool require_small_copies(const Scop& scop, const format::OpenMpLoop& loop,
                                        const Formula& bytes, const Hints& hints, Guards& guards);

/// Adds the conditions under which the handle can be evaluated ahead of the loop.
[[nodiscard]] bool require_readable(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    Guards& guards);

/// The bytes of each element that the updates touch, ascending. Nothing if a read may touch one.
std::optional<std::vector<Members>> summed_members(const Scop& scop, std::span<const Index> updates,
                                                   std::span<const Index> reads,
                                                   std::int64_t element_size);

}  // namespace tbda::polyhedral
