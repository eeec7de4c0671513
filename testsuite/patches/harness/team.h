#pragma once

#include <cstdint>

#include "testsuite/patches/harness/races.h"

namespace harness {

constexpr int most_ordered_loops = 4;

// A loop whose chunks the runtime hands out. Iteration k has the value start + k * step.
struct SharedLoop {
  std::uint64_t start, step, iterations, chunk_size;
  std::uint64_t chunks_taken = 0;
  unsigned ordered_loops = 0;
};

struct Team;

struct Member {
  Team* team;
  int number;
  bool finished;
  SharedLoop loop;
  bool has_posted;
  std::uint64_t posted[most_ordered_loops];
  int buffers_taken;
  std::uint64_t ordered_iterations;  // of the loops with `ordered` blocks that it has begun
};

struct Team {
  int size;
  void (*body)(void*);
  void* data;
  Member members[most_threads];
  int at_barrier, barriers_passed;
  std::uint64_t ordered_blocks_run;
  std::uint64_t buffers[16][32];  // Zeroed memory that a loop asks for.
};

Member& this_member();

// Runs a parallel region. Each member begins in `loop`. `wanted_size` is 0 for the default.
void run_team(void (*body)(void*), void* data, unsigned wanted_size, const SharedLoop& loop);
void barrier();
// Both let the other members run. If all do nothing but wait, that is a deadlock.
void give_way();
void wait_for_others();

}  // namespace harness
