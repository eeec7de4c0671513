// What the iterations of one open loop have looked like, and the trials of whether they repeat.
//
// A **block** is one or more iterations, between two landmarks. A **trial** with period p guesses
// that the next p blocks will equal the last p. While one is on, the blocks are recorded.
#pragma once

#include <deque>
#include <list>
#include <optional>

#include "runtime/engine/repetition/chunk.h"
#include "runtime/engine/repetition/snapshot.h"

namespace tbda::engine {

struct Block {
  Digest digest = {};
  std::vector<Word> opening;        // its first few words
  std::vector<SharedChunk> chunks;  // all of them, if it was recorded
};

/// Blocks that have run twice in a row, and the counters from before the second time.
struct Span {
  Snapshot snapshot;
  Regions regions;
  std::size_t period;
  std::vector<std::shared_ptr<const Block>> blocks = {};
};

class LoopHistory {
 public:
  LoopHistory(Level level, const Tuning& tuning)
      : level_(level), chunk_words_(tuning.chunk_words), block_work_(tuning.least_block_work) {}

  Level level() const { return level_; }
  std::uint64_t block_work() const { return block_work_; }
  /// Starts afresh, with longer blocks.
  void lengthen_blocks(std::uint64_t work);

  /// Adds whole records to the present block. `chunk` holds just those, or is null.
  void observe(std::span<const Word> records, const SharedChunk& chunk = nullptr);
  /// So many words that it has observed will come again.
  void rewind(std::size_t words) { ahead_ += words; }

  /// At the start of a block, with `State::releases`.
  void start_block(std::uint64_t releases) { releases_ = releases; }
  /// Ends the present block. Returns the span of a trial that has come true with it.
  std::optional<Span> end_block(std::uint64_t releases);
  /// Adds a block that was not analysed, so that no trial can end with it.
  void add_skipped(const std::shared_ptr<const Block>& block) { add(block); }

  /// The periods worth a trial, given what the next block starts with.
  std::vector<std::size_t> likely_periods(std::span<const Word> coming) const;
  void start_trial(State& state, std::size_t period) {
    trials_.push_back({Snapshot(state), state.regions, period});
  }
  /// Gives up if the recordings take more bytes than this.
  void limit_memory(std::size_t bytes);

 private:
  struct Summary {
    Digest digest;
    std::vector<Word> opening;
  };

  std::optional<Span> add(const std::shared_ptr<const Block>& block);
  void seal();

  Level level_;
  std::size_t chunk_words_;
  std::uint64_t block_work_;
  std::deque<Summary> past_;  // the latest first
  std::list<Span> trials_;
  std::size_t failed_trials_ = 0;
  std::size_t ahead_ = 0;
  std::size_t recorded_bytes_ = 0;

  Block present_;
  std::uint64_t releases_ = 0;
  Digester digester_;
  std::vector<Word> unsealed_;
};

}  // namespace tbda::engine
