// Which accesses a run observes, where the user wants less than all.
#pragma once

#include <cstdint>
#include <utility>

#include "runtime/engine/contexts.h"

namespace tbda::engine {

/// An invocation of a chosen loop is observed whole, with all that it calls, or not at all.
class Focus {
 public:
  explicit Focus(Selection selection)
      : selection_(std::move(selection)), is_observing_(selection_.is_everything()) {}

  bool is_observing() const { return is_observing_; }
  void pause(bool is_paused) {
    is_paused_ = is_paused;
    update();
  }

  /// After the invocation is counted, and before it ends.
  void enter_loop(Context& loop, Level level) {
    if (!selection_.is_everything()) enter_selectively(loop, level);
  }
  void leave_loop(Level level) {
    if (level != chosen_level_) return;
    chosen_level_ = 0;
    is_sampled_ = false;
    update();
  }

  /// Whether every access since this open loop began was observed, pauses aside. Null is the run.
  bool has_seen_all_of(const Context* loop) const {
    return selection_.is_everything() || (loop != nullptr && loop->is_chosen.value_or(false));
  }

 private:
  void enter_selectively(Context& loop, Level level);
  void update() { is_observing_ = !is_paused_ && (is_sampled_ || selection_.is_everything()); }

  Selection selection_;
  bool is_observing_;
  bool is_paused_ = false;
  bool is_sampled_ = false;
  Level chosen_level_ = 0;  // of the outermost open invocation of a chosen loop
};

}  // namespace tbda::engine
