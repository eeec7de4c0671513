#pragma once

#include <cstdint>

#include "runtime/engine/context/contexts.h"

namespace tbda::engine {

/// A reference in a stretch of the innermost loop.
struct Range {
  Site* site = nullptr;
  Word first = 0;
  std::int64_t stride = 0;

  Word address(std::int64_t iteration) const { return first + stride * iteration; }
};

}  // namespace tbda::engine
