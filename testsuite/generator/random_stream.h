#pragma once

#include <cstdint>

#include "testsuite/generator/sketch.h"
#include "testsuite/generator/stream.h"

namespace tbda::generator {

/// The events of a run of a random sketch.
Stream random_stream(const Shape& shape, std::uint64_t seed);

}  // namespace tbda::generator
