// Finds sweeps that the plugin could not: iterations of the innermost loop that follow one another
// in a batch with the same references. Those whose addresses turn out evenly spaced run as ranges,
// and the scattered ones one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/bulk/sweeps.h"

namespace tbda::engine {

class StrideDetector {
 public:
  StrideDetector(Timeline& timeline, Shadow& shadow, Stack& stack, Accesses& accesses,
                 Sweeps& sweeps)
      : timeline_(timeline), shadow_(shadow), stack_(stack), accesses_(accesses), sweeps_(sweeps) {}

  /// At the start of an iteration. Runs whole iterations if that pays, and returns the next record.
  const Word* run(const Word* record, const Word* end) {
    return --stack_.current().iterations_to_next_search < 0 ? search({record, end}) : record;
  }

 private:
  struct Scattered {
    Site* site;
    const Word* addresses;  // a period apart
    Word lowest;
    Word highest;
  };

  const Word* search(std::span<const Word> records);
  std::uint32_t try_to_run(std::span<const Word> records);
  bool find_period(std::span<const Word> records);
  std::uint32_t count_repeats(std::span<const Word> records) const;
  void classify(const Word* first, std::uint32_t iterations);
  bool meets_scattered(const Scattered& reference) const;
  void run_scattered(std::uint32_t iterations);

  Timeline& timeline_;
  Shadow& shadow_;
  Stack& stack_;
  Accesses& accesses_;
  Sweeps& sweeps_;

  std::size_t period_ = 0;            // the words of an iteration
  std::vector<std::uint32_t> heads_;  // where in it its records start
  std::vector<Range> ranges_;
  std::vector<Scattered> spans_;  // of the ranges
  std::vector<Scattered> scattered_;
};

}  // namespace tbda::engine
