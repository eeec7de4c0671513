// The original loop stays, and now and then lets the runtime run some iterations for it:
//
//   for (serial = 0; ; --serial) {
//     if (serial == 0) {
//       save the variables; done = __tbda_speculate(...); restore them, `done` iterations on
//       serial = pace.serial_iterations;
//     }
//     the test and the iteration
//   }
#pragma once

#include "gcc-plugin/transform/outline/state.h"

namespace tbda::plugin::speculation {

struct SpeculativeLoop {
  basic_block header;
  location_t location;
  outline::LoopState state;
  tree body;
  std::string sites;
};

/// Into the current function, whose loops have preheaders and single latches.
void add_dispatch(const SpeculativeLoop& loop);

}  // namespace tbda::plugin::speculation
