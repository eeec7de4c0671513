// Finds sweeps that the plugin could not: iterations of the innermost loop that follow one another
// in a batch with the same references. Those whose addresses turn out evenly spaced run as ranges,
// and the scattered ones one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/bulk/sweeps.h"
#include "runtime/engine/decoder.h"

namespace tbda::engine {

class StrideDetector {
 public:
  StrideDetector(Decoder& decoder, Timeline& timeline, Shadow& shadow, Stack& stack,
                 Accesses& accesses, Sweeps& sweeps)
      : decoder_(decoder),
        timeline_(timeline),
        shadow_(shadow),
        stack_(stack),
        accesses_(accesses),
        sweeps_(sweeps) {}

  // These are for the start of an iteration.

  bool is_due() { return --stack_.current().iterations_to_next_search < 0; }
  /// Runs whole iterations if that pays, and returns the next record.
  const Word* run(std::span<const Word> records);

 private:
  /// An access of the first iteration.
  struct Found {
    const Event* event;
    const Word* record;
  };

  struct Scattered {
    Site* site;
    std::size_t order;     // within an iteration
    const Word* operands;  // a period apart
    Word constant;
    Word lowest = 0;
    Word highest = 0;
  };

  Word address(const Scattered& reference, std::uint32_t iteration) const {
    return reference.operands[iteration * period_] + reference.constant;
  }

  std::uint32_t try_to_run(std::span<const Word> records);
  bool find_period(std::span<const Word> records);
  std::uint32_t count_repeats(std::span<const Word> records) const;
  void classify(std::uint32_t iterations);
  bool meets_scattered(const Scattered& reference) const;
  void find_widespread();
  void run_scattered(std::uint32_t iterations);

  Decoder& decoder_;
  Timeline& timeline_;
  Shadow& shadow_;
  Stack& stack_;
  Accesses& accesses_;
  Sweeps& sweeps_;

  std::size_t period_ = 0;            // the words of an iteration
  std::vector<std::uint32_t> heads_;  // where in it its records start
  std::vector<Found> found_;
  std::vector<Range> ranges_;
  std::vector<Scattered> spans_;  // of the ranges
  std::vector<Scattered> scattered_;
  std::vector<Scattered> widespread_;  // those of them that are worth a prefetch
};

}  // namespace tbda::engine
