// All that an engine knows of the run so far.
#pragma once

#include <utility>

#include "runtime/engine/context/regions.h"
#include "runtime/engine/context/stack.h"
#include "runtime/engine/edges/pairs.h"

namespace tbda::engine {

struct State {
  State(FunctionLookup lookup, const Options& options)
      : contexts(std::move(lookup)), focus(options.selection, options.budget.has_value()) {}

  Contexts contexts;
  Focus focus;
  Timeline timeline;
  Shadow shadow;
  Stack stack{contexts, timeline, shadow, focus};
  PairCounter counter{contexts, timeline, focus};
  Regions regions;
  // The events after which equal records need not have equal effects: signals, pauses, and moves of
  // memory.
  std::uint64_t irregularities = 0;
  // A sum of hashes of the heap objects released, whose sizes the records do not show.
  std::uint64_t releases = 0;
};

}  // namespace tbda::engine
