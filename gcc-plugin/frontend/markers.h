// Loop labels bracket a loop's text, an order that the control-flow graph does not keep. So while
// the function is still in that order they become markers: inert calls that say in which loop the
// code after them lies, one at each boundary and one after every label that a jump can reach.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

enum class Phase : std::uint8_t {
  head,  // the test at the top: it belongs to the iteration that it admits
  body,
  tail,  // the test at the bottom
};

struct Position {
  Index loop = none;  // the innermost
  Phase phase = Phase::body;
  bool operator==(const Position&) const = default;
};

struct MarkedLoop {
  Position outside;  // where the loop stands
  format::LoopForm form;
  location_t location;
};

/// Replaces the loop labels of the current function, which is in high GIMPLE.
void plant_markers();

bool is_marker(gimple* statement);

/// Its loop is an argument for `marked_loop`. Nothing for the marker that opens the body of an
/// OpenMP loop, which only lends its location to the loop that GCC builds later.
std::optional<Position> marked_position(gimple* marker);

const MarkedLoop& marked_loop(Index loop);

}  // namespace tbda::plugin
