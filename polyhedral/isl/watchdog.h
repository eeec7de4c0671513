// Stops an isl computation that takes too long. isl's count of operations cannot: one of them costs
// more and more as its numbers grow.
#pragma once

#include <isl/ctx.h>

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

 private:
  Seconds now() const;
  void watch(const std::stop_token& stop);

  isl_ctx* ctx_;
  clockid_t clock_{};
  Seconds end_{};
  std::mutex mutex_;
  std::optional<Seconds> deadline_;
  std::jthread thread_;
};

}  // namespace tbda::polyhedral
