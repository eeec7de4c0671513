// Joins the events of a straight stretch of code, so that one call appends several records.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// After the events are in the function. The stream stays the same.
void batch_events();

}  // namespace tbda::plugin
