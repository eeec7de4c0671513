// Iterations that repeat earlier ones are counted, and not analysed again.
//
// Say that a span of iterations has just run twice with the same records. Each cell that the span
// writes now has its history from the second run, just as it had it from the first one before. Each
// other cell has kept its writer. So a third run would find the same pairs as the second, and leave
// the same shadow but for the iteration numbers. Only the pairs whose source is older than both
// runs grow longer. So the third run needs no more than a comparison of its records:
//
//   iteration   records   the engine
//   0           A         analyses it, and keeps its digest
//   1           A         takes a snapshot of all counters, analyses it and records it
//   2 to 98     A         compares it with the recording, a chunk at a time
//   99          B         adds 97 times what iteration 1 added, and renumbers that one 98. Then it
//                         analyses B, of which the recording gives the part that was like A
//
// Each open loop that runs long has a history of its own, and only the innermost one skips. The
// loops around it still see all records. A loop with short iterations is first offered to the
// `Distributor`, which needs only a part of each to repeat.
//
// The interpreter runs at full speed, and stops only at a **landmark**: the first start of an
// iteration after `OpenLoop::landmark_work`. Whoever has the loop sets the next one. So an open
// loop is
//
//   left alone    until its invocation has run for a while, or while its context rests
//   `is_recorded` by the distributor for one iteration, and then distributed
//   `has_history` here, and then perhaps skipped
#pragma once

#include <list>
#include <optional>
#include <vector>

#include "runtime/engine/distribution/distributor.h"
#include "runtime/engine/interpreter.h"
#include "runtime/engine/repetition/history.h"

namespace tbda::engine {

class Repetitions {
 public:
  Repetitions(Interpreter& interpreter, const Options& options);

  /// Takes whole records.
  void consume(std::span<const Word> records);
  /// Brings the interpreter up to date.
  void settle();

  bool is_skipping() const { return skip_.has_value(); }
  std::uint64_t skipped_work() const { return skipped_work_; }
  std::uint64_t distributed_work() const { return distributor_.distributed_work(); }
  /// Of the innermost loop, that the interpreter does not know of yet.
  std::int64_t skipped_iterations() const;

 private:
  struct Skip {
    Span span;
    std::vector<SharedChunk> chunks;
    std::uint64_t repeats = 0;
    std::size_t next_chunk = 0;
  };

  /// Records that wait for their turn: in the caller's memory, in `owned`, or in a chunk.
  struct Input {
    std::span<const Word> rest = {};
    std::vector<Word> owned = {};
    SharedChunk chunk = nullptr;
  };

  void drain();
  std::size_t analyse(std::span<const Word> records);
  void observe(std::span<const Word> records);
  void reach_landmark(std::span<const Word> coming);
  void start_block();
  std::optional<std::span<const Word>> gather(std::span<const Word>& records, std::size_t size);
  void refuse(std::span<const Word> words, std::span<const Word>& records);
  void put_back();
  bool is_distributing() const { return distributor_.iteration_size() > 0; }
  bool distribute(std::span<const Word>& records);
  void stop_distributing();
  bool compare(std::span<const Word>& records);
  void break_off();

  Interpreter& interpreter_;
  State& state_;
  Tuning tuning_;
  bool is_enabled_;
  Distributor distributor_;
  std::list<LoopHistory> histories_;  // from the outermost loop
  std::optional<Skip> skip_;          // of the innermost of those
  std::vector<Input> inputs_;         // the next one last
  std::vector<Word> gathered_;        // the start of a chunk or an iteration, not yet compared
  std::uint64_t skipped_work_ = 0;
};

}  // namespace tbda::engine
