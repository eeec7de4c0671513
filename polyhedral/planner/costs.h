// How long the statements of a nest take under a schedule, in cycles of a typical core.
#pragma once

#include "polyhedral/planner/band.h"

namespace tbda::polyhedral::planner {

/// A perfect nest around some tasks.
struct Sweep {
  struct Loop {
    int row;
    double trips;  // a row has several loops if it is tiled or jammed
  };

  Tasks tasks;
  std::vector<const Row*> rows;
  std::vector<Loop> loops = {};   // outermost first; the last is the innermost that is not unrolled
  std::vector<Loop> jammed = {};  // within that
  bool is_carried = false;        // by the last loop
  bool is_kernel = false;
  bool holds_invariants = true;  // in registers
};

enum class Motion : std::uint8_t { none, dense, strided };

/// Of an operand's address, when its task's iteration takes this step.
Motion motion_of(const Operand& operand, const Vector& step);

/// All are for one iteration of each task.
struct Cycles {
  double computing = 0;
  double waiting = 0;  // for memory
  bool is_vectorised = false;

  double total() const;
};

/// With the misses of the first cache.
Cycles cycles_of(const Sweep& sweep, std::uint32_t vector_bytes);

/// What the misses of the further caches add to that.
double far_waiting_of(const Sweep& sweep);

/// What each iteration of a jammed block adds to the first, in the order in which they run.
std::vector<Vector> copies_of(const Sweep& sweep, const Task& task);

/// Of a kernel: as far as the operands that move together tell.
bool seems_carried(const Sweep& sweep, const Task& task);

/// An element that a block of a task's iterations touches: the first operand that moves as this one
/// does, and the constants of its subscripts.
using Element = std::pair<Index, Vector>;
Element element_of(const Task& task, Index operand, const Vector& copy);

}  // namespace tbda::polyhedral::planner
