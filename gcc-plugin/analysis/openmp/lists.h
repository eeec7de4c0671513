// Lists that an inner loop appends to.
#pragma once

#include "gcc-plugin/analysis/openmp/links.h"

namespace tbda::plugin::openmp {

/// What each has come to hold, wherever its count is used after the loop. The fills hold `Value`s.
std::vector<std::pair<basic_block, format::Fill>> find_lists(Modeller& modeller);

}  // namespace tbda::plugin::openmp
