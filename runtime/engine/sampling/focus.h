// Which accesses a run observes, where the user wants less than all.
#pragma once

#include <cstdint>
#include <utility>

#include "runtime/engine/context/contexts.h"

namespace tbda::engine {

/// Accesses are observed within **windows**. Under a selection a window is an invocation of a
/// chosen loop, with all that it calls. Under a budget the `Sampler` opens and closes them.
class Focus {
 public:
  Focus(Selection selection, bool has_budget)
      : selection_(std::move(selection)),
        is_selective_(!selection_.is_everything()),
        has_budget_(has_budget),
        is_in_window_(!is_selective_),
        is_observing_(is_in_window_) {}

  bool is_sampling() const { return is_selective_ || has_budget_; }
  bool has_budget() const { return has_budget_; }
  bool is_in_window() const { return is_in_window_; }
  bool is_observing() const { return is_observing_; }

  /// Whether the stream has them. Under a budget no window opens unless it does.
  void set_supply(bool has_accesses) { has_accesses_ = has_accesses; }

  /// Whether no access will count before the stream has them again.
  bool lacks_accesses() const { return !has_accesses_; }

  /// Whether equal records have equal effects within the innermost loop.
  bool lets_records_repeat() const {
    return has_budget_ ? !has_accesses_ : chosen_level_ != 0 || selection_.period == 1;
  }
  /// Whether an invocation of this loop, which has run before, may open a window.
  bool is_opened_by(const Context& loop) const {
    return chosen_level_ == 0 && loop.is_chosen.value_or(false);
  }

  void set_window(bool is_open) {
    is_in_window_ = is_open;
    update();
  }
  void pause(bool is_paused) {
    is_paused_ = is_paused;
    update();
  }

  /// After the invocation is counted, and before it ends.
  void enter_loop(Context& loop, Level level) {
    if (is_selective_) enter_selectively(loop, level);
  }
  void leave_loop(Level level) {
    if (level != chosen_level_) return;
    chosen_level_ = 0;
    set_window(false);
  }

  /// Whether every access since this open loop began was observed, pauses aside. Null is the run.
  bool has_seen_all_of(const Context* loop) const {
    return !is_selective_ || (loop != nullptr && loop->is_chosen.value_or(false));
  }

 private:
  void enter_selectively(Context& loop, Level level);
  void update() { is_observing_ = !is_paused_ && is_in_window_; }

  Selection selection_;
  bool is_selective_;
  bool has_budget_;
  bool is_in_window_;
  bool is_observing_;
  bool is_paused_ = false;
  bool has_accesses_ = true;
  Level chosen_level_ = 0;  // of the outermost open invocation of a chosen loop
};

}  // namespace tbda::engine
