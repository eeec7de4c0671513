// A stretch of a loop run by a team of threads, until the loop ends or that stops paying.
#pragma once

#include "runtime/speculation/chunk.h"

namespace tbda::speculation {

std::uint64_t nanoseconds_now();

enum class Ending : std::uint8_t { loop_ended, stuck, too_slow };

struct Tally {
  Ending ending = Ending::loop_ended;
  std::uint64_t iterations = 0;
  std::uint64_t chunks = 0;
  std::uint64_t squashes = 0;
  std::uint64_t chunk_size = 0;  // the last
  int threads = 0;
};

class Attempt {
 public:
  /// `serial_cost` is the nanoseconds that the original loop takes for an iteration. With a
  /// `fixed_size` of chunks other than zero, the attempt goes on whether or not it pays.
  Attempt(Loop& loop, double serial_cost, std::uint64_t fixed_size);

  Tally run();

 private:
  void work();
  bool run_next(Chunk& chunk);
  bool settle(Chunk& chunk, Outcome outcome, std::uint64_t count);
  void resize_chunks(bool was_squashed);
  bool is_paying(std::uint64_t committed);
  std::uint64_t iterations_in(double nanoseconds) const;

  Loop& loop_;
  const double serial_cost_;
  const bool is_fixed_;
  std::atomic<std::uint64_t> chunk_size_;
  std::atomic<int> workers_done_ = 0;

  // For the chunk whose turn it is.
  Tally tally_;
  std::uint64_t checked_at_ = 0;
  double lead_ = 0;  // over the serial loop, in nanoseconds
};

}  // namespace tbda::speculation
