// Spells `do concurrent` as ordinary loops, since gfortran takes no directive on it:
//
//   do concurrent (i = 1:n, j = 1:m)      do j = 1, m
//                                         do i = 1, n
//
// The order is gfortran's own, which from -O1 follows the subscripts and not the header.
// A BLOCK keeps the indices local. A mask is evaluated for all
// indices before the first iteration, so a serial loop stores it.
#pragma once

#include <optional>

#include "gcc-plugin/frontend/text/fortran_statements.h"

namespace tbda::plugin::text {

/// `indices` are in the order of gfortran's loops, the outermost first.
std::optional<format::NewHeader> respell_concurrent(const Statement& header,
                                                    const std::vector<ConcurrentIndex>& indices);

}  // namespace tbda::plugin::text
