// A file without procedures, such as a BLOCK DATA, leaves no notes. If it declares a COMMON block
// without `threadprivate`, the patched program would not link.
#pragma once

#include <set>
#include <string>

namespace tbda::parallelize {

/// Throws `Declined` if a Fortran file beside those that the patch changes may declare the block.
void check_common_block(const std::string& name, const std::set<std::string>& changed);

}  // namespace tbda::parallelize
