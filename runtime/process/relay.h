// Lets a consumer work on a thread of its own, while the program goes on.
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/process/recorder.h"

namespace tbda::process {

/// Without its thread, it passes every call straight on. A consumer's companion gets a relay too.
class Relay final : public Consumer {
 public:
  explicit Relay(std::unique_ptr<Consumer> consumer) : consumer_(std::move(consumer)) {}
  ~Relay() override { stop(); }

  /// Only where the C library may allocate, and with all signals blocked. It may fail, silently.
  /// A later call may start the companion's thread, but none follows `stop`.
  void start();
  /// When it returns, the kernel no longer counts the thread.
  void stop();

  void consume(std::span<const abi::Word> records) override;
  void checkpoint(bool is_complete) override;
  void close() override;
  bool wants_accesses() const override { return consumer_->wants_accesses(); }

 private:
  Relay* companion();
  void serve();
  void hand_over(std::span<const abi::Word> records);
  void wait_for_backlog(std::size_t most);
  void wait_until_idle() { wait_for_backlog(0); }
  void throw_failure();

  std::unique_ptr<Consumer> consumer_;
  std::unique_ptr<Relay> companion_;
  bool is_running_ = false;
  bool has_thrown_ = false;
  pthread_t thread_{};
  pid_t thread_id_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::vector<abi::Word>> batches_{4};  // a ring
  std::size_t given_ = 0;
  std::size_t consumed_ = 0;
  bool is_stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace tbda::process
