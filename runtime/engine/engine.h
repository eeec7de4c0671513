// Events in, dependences out. An engine follows one stream, and knows nothing of where it is from.
// docs/engine.md explains its parts.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "runtime/abi/event.h"
#include "runtime/format/profile.h"
#include "runtime/format/script.h"
#include "runtime/format/selection.h"

namespace tbda::engine {

using format::Selection;

/// The notes of the function with this number in `Op::enter`, or null if there is none. The engine
/// asks once for each function, and the notes must outlive it.
using FunctionLookup = std::function<const format::Function*(std::uint32_t)>;

/// The time that the engine may take to watch accesses, in seconds.
struct Budget {
  std::function<double()> now;
  std::function<double(double spent)> left;
};

#ifdef TBDA_DEBUG
inline constexpr bool is_debug_build = true;
#else
inline constexpr bool is_debug_build = false;
#endif

/// When the engine takes its short cuts. Results do not depend on that.
struct Tuning {
  std::size_t spare_segments = 1 << 16;      // with fewer, it reclaims memory more often
  std::uint64_t least_block_work = 1 << 14;  // of iterations that it compares with earlier ones
  std::uint64_t work_per_counter = 1;        // that pays for a copy of all counters
  std::size_t chunk_words = 1 << 14;         // that it compares at once
  std::uint64_t least_pattern_work = 12;     // of an iteration whose loop it distributes
  double step_cost = 1.5;                    // of a step of a distributed loop, in events
  std::uint64_t decision_work = 1 << 12;     // between two looks at the budget
  bool checks_invariants = is_debug_build;   // after each batch, which is slow
};

struct Options {
  format::Pairs pairs = format::Pairs::direct;
  format::ScriptLookup scripts = {};
  Selection selection = {};
  std::optional<Budget> budget = {};
  Tuning tuning = {};
};

class Engine {
 public:
  explicit Engine(FunctionLookup lookup, Options options = {});
  ~Engine();

  /// Takes whole records. Throws `Damaged` for one that no instrumented program writes, and
  /// `std::bad_alloc`; after either the engine takes no more, but `profile` still works.
  void consume(std::span<const abi::Word> records);

  /// For a thread that waits for another's `consume`: takes page faults off that one.
  void prefault();

  /// For when other threads may have written anywhere.
  void forget_memory();

  /// Everything so far, as if the open loops ended here. It lists only the functions that ran.
  /// If the stream `is_cut_short`, that is no early exit of theirs.
  format::Profile profile(bool is_cut_short = false);

  /// Under a budget, whether the stream should have them from now on.
  bool wants_accesses() const;

  /// Whether it only compares its records with earlier ones, which takes less than to copy them.
  bool is_skipping() const;

  /// The work that it has counted without analysing it, and of which it has analysed only a part.
  std::uint64_t skipped_work() const;
  std::uint64_t distributed_work() const;

  /// "in iteration 12 of the loop at heat.c:40", for the outermost open loop.
  std::string whereabouts() const;

  /// The open loops, the segments and the shadow, as text for debugging.
  std::string dump();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tbda::engine
