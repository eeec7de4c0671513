#pragma once

#include <atomic>

#include "runtime/abi/openmp.h"
#include "runtime/process/append.h"

namespace tbda::openmp {

using abi::Step;
using abi::Word;

/// Until it is set, no stream of the process needs to be searched for OpenMP's records. A unit with
/// directives sets it, ahead of the record that tells where one stands.
inline constinit std::atomic<bool> has_records = false;

inline void record(Step step, Word directive = 0, Word a = 0, Word b = 0, Word c = 0) {
  process::append(abi::head(step, directive), a, b, c);
}

}  // namespace tbda::openmp
