// The code of a loop that other threads are to run, and whether they can.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::outline {

/// The blocks on the normal ways through an iteration or a function, in reverse postorder. Paths
/// that leave the loop, throw or abort are not among them: those are left to the original loop.
using Region = std::vector<basic_block>;

Region region_of(class loop* loop);
Region region_of(function* callee);

/// Without those that only inform the compiler.
std::vector<gimple*> effective_statements(basic_block block);

enum class CallKind : std::uint8_t {
  harmless,  // touches no memory but `errno`
  move,      // memcpy and memmove
  fill,      // memset
  visible,   // has a body that can be read and copied
  opaque,
};

CallKind kind_of(gcall* call);

/// Of a visible call.
function* callee_of(gcall* call);

struct Obstacle {
  location_t location;
  std::string reason;  // completes "because it"
};

/// The first in the region or in what it calls.
std::optional<Obstacle> find_obstacle(const Region& region);

}  // namespace tbda::plugin::outline
