// Chooses the windows of a run that has a budget.
//
// A window is a stretch of time in which every access is watched. It starts with no history, so
// each pair that it finds is one that an exact run finds too. Between windows only loops and calls
// are followed. The run starts with a window, and a cheap program never leaves that.
//
// Half of the budget goes to routine windows as soon as it is there, which spreads them over the
// run. The rest is saved for the loops that need a window of their own:
//
//   one with no recent sample     gets a few whole iterations, if that is affordable
//   one whose iterations are not  gets the end of one and the start of the next, where a time step
//                                 hands on its results
//
// The program is several batches ahead, and sends its accesses only on request. So the sampler
// asks early, for the time at which it expects such a loop to come again.
//
// Its clock is the work without accesses, in **steps**: iterations and calls.
#pragma once

#include <cstdint>
#include <map>

#include "runtime/engine/state.h"

namespace tbda::engine {

class Sampler {
 public:
  Sampler(State& state, Budget budget, std::uint64_t decision_steps);

  bool is_due() const { return state_.stack.work() >= next_decision_; }
  void decide();

  /// Just before a loop is entered. Null is one that has never run.
  void approach(const Context* loop) {
    if (!state_.focus.is_in_window() && (loop == nullptr || is_stale(*loop))) approach_stale(loop);
  }

  bool wants_accesses() const { return wants_accesses_; }
  /// The stream has them from here on, or omits them.
  void note_supply(bool has_accesses);

  bool has_left_gaps() const { return windows_ > 0; }

 private:
  enum class Supply : std::uint8_t { off, starting, on };

  /// The steps within which a loop is expected to start.
  struct Visit {
    std::uint64_t from;
    std::uint64_t until;
  };

  /// It has no sample, or the run has gone on for long since and there is time for another.
  bool is_stale(const Context& loop) const {
    return loop.sampled_at == 0 || (is_rich_ && 4 * loop.sampled_at <= state_.stack.work());
  }
  void approach_stale(const Context* loop);
  void account();
  double take_stock();
  std::uint64_t routine_steps() const;
  double mean_steps(const OpenLoop& loop) const;
  bool lacks_sample(const OpenLoop& loop) const;
  OpenLoop* loop_to_straddle(double left, std::uint64_t lead);
  bool expects_visit();
  void open(std::uint64_t least_steps);
  void close();

  State& state_;
  Budget budget_;
  std::uint64_t decision_steps_;
  std::uint64_t next_decision_;
  Supply supply_ = Supply::on;
  bool wants_accesses_ = true;
  std::uint64_t unwanted_at_ = 0;  // the latest time at which it did not
  std::uint64_t lead_ = 0;         // the steps that a request takes
  std::map<Index, Visit> visits_;  // by context
  std::uint64_t windows_ = 0;      // that have closed
  std::uint64_t open_until_ = 0;   // at least

  double latest_time_;
  std::uint64_t latest_steps_ = 0;
  double spent_ = 0;  // on a stream with accesses, watched or not
  double watched_time_ = 0;
  double watched_steps_ = 0;
  bool is_saving_ = false;
  bool is_rich_ = true;    // more is left than was spent
  double affordable_ = 0;  // the steps of the longest window
};

}  // namespace tbda::engine
