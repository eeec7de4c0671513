// Has isl write the loops of a schedule, and turns its AST into the steps of a plan.
#pragma once

#include <functional>

#include "polyhedral/planner/formulas.h"

namespace tbda::polyhedral::planner {

/// Of code that a thread runs for a stretch of a loop, from the first and last value of its
/// counter.
using StretchWriter = std::function<Steps(Interval stretch)>;

struct LoopTraits {
  LoopHint hint = LoopHint::none;
  Value work = none;  // if it goes to threads: the cycles of an iteration
  bool is_uneven = false;
  std::uint32_t lanes = 0;
};

class Syntax {
 public:
  using Writer = std::function<Steps(const std::vector<Value>& coordinates)>;

  explicit Syntax(Formulas& formulas) : formulas_(formulas) {}

  /// A statement for each of the points, whose first coordinates are the counters of these loops.
  isl::schedule leaf(const isl::set& points, std::vector<LoopTraits> loops, Writer write);

  /// All statements of the schedule must be leaves.
  Steps write(const isl::schedule& schedule);

  /// Divides the values in the range that are a multiple of `stride` from its start among threads.
  Step share(Interval range, std::int64_t stride, const LoopTraits& traits,
             const StretchWriter& write);

 private:
  struct Leaf {
    std::vector<LoopTraits> loops;
    Writer write;
  };

  void add(const isl::ast_node& node, Steps& steps);
  void add_loop(const isl::ast_node_for& node, Steps& steps);

  Formulas& formulas_;
  std::map<std::string, Leaf> leaves_;
  std::map<std::string, std::size_t> depths_;  // of isl's counters
  const Leaf* latest_ = nullptr;
};

}  // namespace tbda::polyhedral::planner
