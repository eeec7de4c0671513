// Carries out events one after another.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/engine/bulk/stride_detector.h"
#include "runtime/engine/context/interruptions.h"
#include "runtime/engine/decoder.h"
#include "runtime/engine/sampling/sampler.h"
#include "runtime/engine/shadow/lookahead.h"
#include "runtime/engine/state.h"
#include "runtime/engine/time/collector.h"

namespace tbda::engine {

class Interpreter {
 public:
  Interpreter(FunctionLookup lookup, const Options& options);

  /// Takes whole records. Returns the rest of them if it stops at a landmark, which is the start of
  /// an iteration after `OpenLoop::landmark_work`.
  std::optional<std::span<const Word>> run(std::span<const Word> records);

  /// For the `Distributor`: runs them without the moving sites, and reports no region.
  void replay(std::span<const Word> records);
  Accesses& accesses() { return accesses_; }
  void collect_if_due() {
    if (collector_.is_due()) collector_.collect();
  }
  void consult_sampler() {
    if (sampler_ && sampler_->is_due()) sampler_->decide();
  }

  format::Profile profile(bool is_cut_short) const;
  bool wants_accesses() const { return !sampler_ || sampler_->wants_accesses(); }
  State& state() { return state_; }
  Decoder& decoder() { return decoder_; }

 private:
  const Word* execute_up_to(const Word* stop, const Word* record, const Word* end);
  const Event* run_accesses(const Event* event, const Word* record);
  void execute(const Event& event, const Word* record);
  void do_chores();

  void notice_recursion();
  void access_scalar(Site& site);
  void access_bytes(Index reference, Word address, Word size);
  void sweep(Index loop, Word iterations);
  std::span<const Range> analysed_ranges();
  void iterate(Index loop, Word iterations);

  void mark_last_writers(Word address, Word size);
  Word take_heap_size(Word address);
  void release(Index reference, Word address);
  void reallocate(Word from, Word to, Word size);

  State state_;
  Decoder decoder_;
  Interruptions interruptions_{state_.stack};
  Accesses accesses_;
  Sweeps sweeps_{state_.contexts, state_.timeline, state_.shadow,
                 state_.stack,    state_.counter,  accesses_};
  StrideDetector stride_detector_{decoder_,     state_.timeline, state_.shadow,
                                  state_.stack, accesses_,       sweeps_};
  Lookahead lookahead_{state_.shadow, state_.timeline};
  Collector collector_;
  std::optional<Sampler> sampler_;
  std::unordered_map<Word, Word> heap_;  // the size of each object, by its address
  std::vector<Index> references_;        // of the ranges, which get their sites with the sweep
  std::vector<Range> ranges_;
  std::vector<Range> fixed_ranges_;
  format::Pairs pairs_;
  bool has_peers_ = false;
  bool is_at_landmark_ = false;
  bool is_replaying_ = false;
};

}  // namespace tbda::engine
