// Chooses the windows of a run that has a budget.
//
// A window is a stretch of time in which every access is watched. It starts with no history, so
// each pair that it finds is one that an exact run finds too. Between windows only loops and calls
// are followed. The run starts with a window, and a cheap program never leaves that.
//
// Half of the budget goes to routine windows as soon as it is there, which spreads them over the
// run. The rest is saved for the open loops that need a window of their own:
//
//   one with no recent sample     gets a few whole iterations, if that is affordable
//   one whose iterations are not  gets the end of one and the start of the next, where a time step
//                                 hands on its results
//
// Its clock is the work without accesses, in **steps**: iterations and calls.
#pragma once

#include <cstdint>

#include "runtime/engine/state.h"

namespace tbda::engine {

class Sampler {
 public:
  Sampler(State& state, Budget budget, std::uint64_t decision_steps);

  bool is_due() const { return state_.stack.work() >= next_decision_; }
  void decide();

  bool wants_accesses() const { return wants_accesses_; }
  /// The stream has them from here on, or omits them.
  void note_supply(bool has_accesses);

  bool has_left_gaps() const { return windows_ > 0; }

 private:
  enum class Supply : std::uint8_t { off, starting, on };

  void account();
  double mean_steps(const OpenLoop& loop) const;
  bool lacks_sample(const OpenLoop& loop, double affordable) const;
  OpenLoop* loop_to_straddle(double affordable, double left);
  void open();
  void close();

  State& state_;
  Budget budget_;
  std::uint64_t decision_steps_;
  std::uint64_t next_decision_;
  Supply supply_ = Supply::on;
  bool wants_accesses_ = true;
  std::uint64_t windows_ = 0;     // that have closed
  std::uint64_t open_until_ = 0;  // at least

  double latest_time_;
  std::uint64_t latest_steps_ = 0;
  double spent_ = 0;
  double watched_steps_ = 0;
};

}  // namespace tbda::engine
