// The events of the current function's references and calls.
#pragma once

#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {

void emit_operations(const Operations& operations, Emitter& emitter);

}  // namespace tbda::plugin
