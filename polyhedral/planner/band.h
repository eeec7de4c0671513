// A new schedule, as a tree of bands: groups of loops that may be interchanged and tiled at will.
#pragma once

#include "polyhedral/planner/body.h"

namespace tbda::polyhedral::planner {

/// A loop of the new schedule.
struct Row {
  isl::union_map values;  // from each iteration of a task to the loop's counter
  /// What a step of this loop alone adds to a task's iteration. None if it never takes one.
  std::map<const Task*, Vector> steps = {};
  bool is_parallel = false;      // even as the outermost of its band
  std::set<Index> scratch = {};  // it is that only if threads have their own copies of these arrays
};

/// In which order an innermost band runs through a tile. All are by row of the band.
struct Shape {
  std::vector<int> order;  // the rows, outermost first
  Vector jam;              // so many iterations are unrolled into the innermost loop
  bool has_kernels = false;
  bool is_vectorised = false;  // where nothing is carried
};

/// An innermost loop whose body is a block of one task's iterations, with each operand in a
/// register. A point of it has the counters of the rows around the band, and then those of the
/// band's in their order; a jammed row counts blocks.
struct Kernel {
  const Task* task;
  std::vector<isl::basic_set> pieces;  // disjoint; all other points run one iteration at a time
  isl::pw_multi_aff first_iteration;   // of a point's block
  std::vector<Vector> copies;          // what each iteration of a block adds to the first
  Vector step;                         // of the innermost loop
  bool is_independent = false;
};

/// Tasks of an innermost band that a cycle of dependences ties together.
struct Part {
  Tasks tasks;
  Shape shape = {};
  std::vector<Kernel> kernels = {};
};

struct Band {
  Tasks tasks;
  std::vector<Row> rows = {};  // none for a plain sequence
  isl::union_map live = {};    // the dependences that no outer row carries
  // In the order in which they run. Only an innermost band has parts and tiles.
  std::vector<Band> children = {};
  std::vector<Part> parts = {};
  Vector tiles = {};  // by row; empty if it is not tiled
};

enum class Fusion : std::uint8_t { least, most };

/// Asks isl's scheduler. The parts have no shapes yet.
Band find_bands(Body& body, const isl::union_map& dependences, Fusion fusion);

/// The dependences whose ends have the same value of the row.
isl::union_map within_iteration(const isl::union_map& dependences, const isl::union_map& row);

/// Of two maps from iterations to counters.
isl::union_map side_by_side(const isl::union_map& a, const isl::union_map& b);
isl::union_map sum_of_rows(const isl::union_map& a, const isl::union_map& b);

isl::union_map among(const isl::union_map& dependences, const Tasks& tasks);

/// The strongly connected components, in an order that keeps the dependences.
std::vector<Tasks> components(const Tasks& tasks, const isl::union_map& dependences);

/// From each of the task's iterations to the values of the rows.
isl::map values_of(const Task& task, std::span<const Row* const> rows);

}  // namespace tbda::polyhedral::planner
