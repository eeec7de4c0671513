// Signals after which the interrupted code never went on. The plugin holds events back, even all
// those of a loop until it ends, so some may then be lost.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/engine/context/stack.h"

namespace tbda::engine {

class Interruptions {
 public:
  explicit Interruptions(const Stack& stack) : stack_(stack) {}

  void start_handler(Index signal) { handlers_.push_back(here(signal)); }
  void end_handler();
  /// Control is back in the running function, and so has left the handlers that it called.
  void resume();
  void die(Index signal) { death_ = here(signal); }

  /// Of a signal that struck instrumented code.
  bool is_in_handler() const;

  /// Whether a signal or a failed check, and not the program, has ended the loops that are still
  /// open.
  bool has_stopped_the_run() const;
  std::vector<std::string> gaps() const;

 private:
  struct Moment {
    Index signal;
    const Context* context;
    const format::Call* call;  // under way, and then no event is held back
    std::size_t depth;
    std::uint64_t work;
  };

  Moment here(Index signal) const {
    return {signal, &stack_.current(), stack_.call_under_way(), stack_.depth(), stack_.work()};
  }
  bool is_dead() const { return death_ && (death_->signal == 0 || death_->work == stack_.work()); }
  bool has_failed_check() const;
  static std::string place_of(const Moment& moment);
  static std::string lost_return(const Moment& moment);

  const Stack& stack_;
  std::vector<Moment> handlers_;  // those that have not returned, outermost first
  std::set<std::string> lost_returns_;
  std::optional<Moment> death_;
};

}  // namespace tbda::engine
