// The last resort against an isl computation that takes too long. Its count of operations cannot
// stop every one, as an operation costs more and more as its numbers grow.
#pragma once

#include <isl/ctx.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>

namespace tbda::polyhedral {

/// Measures the CPU time of the thread that makes it, so the machine's load plays no part.
class Watchdog {
 public:
  using Seconds = std::chrono::duration<double>;

  /// All computations together get `total`.
  Watchdog(isl_ctx* ctx, Seconds total);

  /// False if no time is left.
  bool arm(Seconds limit);

  /// The context can be used again afterwards.
  void disarm();

  /// Whether it has ever stopped or refused a computation.
  bool has_struck() const { return has_struck_; }

 private:
  Seconds now() const;
  void watch(const std::stop_token& stop);

  isl_ctx* ctx_;
  clockid_t clock_{};
  Seconds end_{};
  std::mutex mutex_;
  std::optional<Seconds> deadline_;
  std::atomic<bool> has_struck_ = false;
  std::jthread thread_;
};

}  // namespace tbda::polyhedral
