// Turns the events of each straight stretch of code into one record (runtime/format/script.h),
// which the code appends by itself.
#pragma once

#include "gcc-plugin/instrument/ranges/appender.h"

namespace tbda::plugin {

/// Leaves no event in the function. Unless it `joins`, each has a record of its own.
void write_scripts(bool joins, Appender& appender);

}  // namespace tbda::plugin
