#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

struct Options {
  bool per_access = false;  // no ranges and no batches: slower, with the same result
};

/// Instruments every function of the unit and embeds the notes. The functions are in SSA form, and
/// no optimiser has seen them.
void instrument_unit(const Options& options);

}  // namespace tbda::plugin
