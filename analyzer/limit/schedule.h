// How long one invocation of a loop would take on several cores. Time is in units of work.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tbda::limit {

inline constexpr std::uint32_t unlimited = UINT32_MAX;

struct Costs {
  std::uint32_t chunk = 1;  // iterations
  double fork = 0;          // for each invocation
  double sync = 0;          // DOACROSS: from a source to the sink that waits for it
  double spawn = 0;         // TLS: from the start of a chunk to that of the next
  double commit = 0;
  double squash = 0;
};

/// What the order of two iterations must respect: a conflict, in all of its calling contexts.
struct Constraint {
  bool passes_value = true;  // otherwise buffering the writes satisfies it
  bool is_chain = false;     // it has no pairs: each iteration waits for the end of the one before
};

/// The occurrences of a constraint between two iterations.
struct Pair {
  std::uint32_t constraint = 0;
  std::uint64_t source = 0;
  std::uint64_t sink = 0;
  double slack = 0;      // the least time between a source and its sink in the serial run
  double first_use = 0;  // when the first sink starts there

  bool operator==(const Pair&) const = default;
};

struct Invocation {
  std::vector<double> starts{0};  // of each iteration in the serial run, and then its end
  std::vector<Pair> pairs;        // by ascending sink

  std::uint64_t iterations() const { return starts.size() - 1; }
  bool operator==(const Invocation&) const = default;
};

/// Chunks go in order to the first free core, and start just late enough for each of their sinks to
/// follow its source. `is_kept` tells for each constraint whether it holds; with none that is
/// DOALL.
double doacross_time(const Invocation& invocation, std::span<const Constraint> constraints,
                     const std::vector<bool>& is_kept, std::uint32_t cores, const Costs& costs);

/// Chunks start and commit in order, and hold their core until they commit. A commit makes a
/// chunk's writes visible; a chunk that read one too early restarts then, with all its successors.
double speculation_time(const Invocation& invocation, std::span<const Constraint> constraints,
                        std::uint32_t cores, const Costs& costs);

}  // namespace tbda::limit
