// How a step gives up on a nest.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::schedule {

struct Declined {
  std::string reason;  // it follows "because"
};

}  // namespace tbda::plugin::schedule
