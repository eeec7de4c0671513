// Runs an affine stretch of the innermost loop, with the same result as access by access.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/engine/bulk/range_order.h"
#include "runtime/engine/bulk/strided_pass.h"
#include "runtime/engine/context/stack.h"
#include "runtime/engine/shadow/accesses.h"

namespace tbda::engine {

class Sweeps {
 public:
  static constexpr std::uint32_t fewest_iterations = 4;

  Sweeps(const Contexts& contexts, Timeline& timeline, Shadow& shadow, Stack& stack,
         PairCounter& counter, Accesses& accesses)
      : timeline_(timeline),
        shadow_(shadow),
        stack_(stack),
        counter_(counter),
        accesses_(accesses),
        pass_(contexts, timeline, shadow, counter, accesses) {}

  /// Runs the accesses of up to so many iterations from the present one, and returns of how many.
  /// The timeline stays where it is. None are run where that would not be quicker, or not right.
  std::uint32_t run(std::span<const Range> ranges, Word iterations);

 private:
  void seek(std::uint32_t iteration) { timeline_.seek(first_offset_ + iteration); }
  void run_one_by_one(std::span<const Range> ranges, std::uint32_t begin, std::uint32_t end);
  void run_strided(std::span<const Range> ranges);
  void run_in_one_place(std::span<const Range> ranges);
  void read_in_one_place(std::span<const Range> ranges, Cell& cell);
  void update_in_one_place(std::span<const Range> ranges, Cell& cell);

  Timeline& timeline_;
  Shadow& shadow_;
  Stack& stack_;
  PairCounter& counter_;
  Accesses& accesses_;
  StridedPass pass_;
  RangeOrder order_;
  std::uint32_t first_offset_ = 0;
  std::uint32_t iterations_ = 0;
};

}  // namespace tbda::engine
