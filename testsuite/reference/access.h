#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/format/record.h"

namespace tbda::reference {

using format::Index;
using format::none;

/// One arrival at a loop.
struct Invocation {
  Index context = 0;
  std::optional<std::int64_t> last_iteration;  // known once the loop has ended
};

struct Iteration {
  const Invocation* invocation = nullptr;
  std::int64_t number = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Iteration&) const = default;
};

/// One execution of a reference.
struct Access {
  std::uint64_t time = 0;
  Index site = 0;
  bool is_write = false;
  bool is_scalar = false;
  bool is_step = false;
  // Its extended iteration vector: all open loops, outermost first, recursion not folded. The call
  // sites between them are in their contexts.
  std::vector<Iteration> loops;

  bool lies_in(const Invocation* invocation) const {
    return std::ranges::count(loops, invocation, &Iteration::invocation) > 0;
  }

  /// Whether this steps an induction variable of a loop invocation that holds the other as well.
  bool steps_around(const Access& other) const {
    return is_step && other.lies_in(loops.back().invocation);
  }
};

}  // namespace tbda::reference
