// What GCC's own dependence test, `tree-data-ref`, makes of the references in regions.
#pragma once

#include "gcc-plugin/analysis/model/regions.h"

namespace tbda::plugin {

/// Fills `gcc_pairs` of the model's regions, which are those of `extents`.
void ask_gcc(const std::vector<Extent>& extents, const Operations& operations,
             format::Model& model);

}  // namespace tbda::plugin
