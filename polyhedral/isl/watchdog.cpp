#include "polyhedral/isl/watchdog.h"

#include <pthread.h>

#include <condition_variable>

namespace tbda::polyhedral {

Watchdog::Watchdog(isl_ctx* ctx, Seconds total) : ctx_(ctx) {
  pthread_getcpuclockid(pthread_self(), &clock_);
  end_ = now() + total;
  thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Watchdog::Seconds Watchdog::now() const {
  timespec time{};
  clock_gettime(clock_, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool Watchdog::arm(Seconds limit) {
  const Seconds start = now();
  if (start >= end_) {
    has_struck_ = true;
    return false;
  }
  const std::scoped_lock lock(mutex_);
  deadline_ = std::min(start + limit, end_);
  return true;
}

void Watchdog::disarm() {
  const std::scoped_lock lock(mutex_);
  deadline_.reset();
  isl_ctx_resume(ctx_);
}

void Watchdog::watch(const std::stop_token& stop) {
  std::condition_variable_any sleep;
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    sleep.wait_for(lock, stop, std::chrono::milliseconds(100), [] { return false; });
    if (!deadline_ || now() <= *deadline_) continue;
    has_struck_ = true;
    isl_ctx_abort(ctx_);
  }
}

}  // namespace tbda::polyhedral
