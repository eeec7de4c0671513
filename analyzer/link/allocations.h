// What the whole program says of the storage behind the pointer of a loop.
#pragma once

#include "analyzer/link/program.h"

namespace tbda::link {

/// Fills in what the analyzer knows of a handle of that function. False if that is nothing.
bool describe_storage(const Program& program, Index function, const Pointer& pointer,
                      format::Handle& handle);

}  // namespace tbda::link
