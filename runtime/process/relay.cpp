#include "runtime/process/relay.h"

#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <utility>

#include "runtime/process/thread.h"

namespace tbda::process {

void Relay::start() {
  const auto run = [](void* relay) -> void* {
    static_cast<Relay*>(relay)->serve();
    return nullptr;
  };
  is_running_ = pthread_create(&thread_, nullptr, run, this) == 0;
}

void Relay::stop() {
  if (!std::exchange(is_running_, false)) return;
  wait_until_idle();
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  pthread_join(thread_, nullptr);
  // A join returns a moment before the thread has left the process.
  while (tgkill(getpid(), thread_id_, 0) == 0) sched_yield();
}

void Relay::serve() {
  ignore_this_thread();
  pthread_setname_np(pthread_self(), "tbda");
  thread_id_ = gettid();
  for (std::unique_lock lock(mutex_);;) {
    changed_.wait(lock, [&] { return consumed_ < given_ || is_stopping_; });
    if (consumed_ == given_) return;
    std::exception_ptr failure = failure_;
    lock.unlock();
    try {
      if (!failure) consumer_->consume(batches_[consumed_ % batches_.size()]);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    ++consumed_;
    changed_.notify_all();
  }
}

/// In batches.
void Relay::wait_for_backlog(std::size_t most) {
  constexpr std::chrono::milliseconds between_assists(1);
  const auto is_short = [&] { return given_ - consumed_ <= most; };
  for (std::unique_lock lock(mutex_); !is_short();) {
    lock.unlock();
    consumer_->assist();
    lock.lock();
    changed_.wait_for(lock, between_assists, is_short);
  }
}

void Relay::throw_failure() {
  const std::lock_guard lock(mutex_);
  if (failure_ && !std::exchange(has_thrown_, true)) std::rethrow_exception(failure_);
}

void Relay::consume(std::span<const abi::Word> records) {
  consumer_->note_arrival(records.size());
  records = consumer_->sift(records);
  const bool stays_here = !is_running_ || consumer_->is_quick();
  if (stays_here) wait_until_idle();
  throw_failure();
  if (!stays_here) {
    hand_over(records);
  } else if (!failure_) {
    consumer_->consume(records);
  }
  consumer_->note_departure();
}

void Relay::hand_over(std::span<const abi::Word> records) {
  wait_for_backlog(batches_.size() - 1);
  batches_[given_ % batches_.size()].assign(records.begin(), records.end());
  const std::lock_guard lock(mutex_);
  ++given_;
  changed_.notify_all();
}

void Relay::checkpoint(bool is_complete) {
  wait_until_idle();
  consumer_->checkpoint(is_complete);
  throw_failure();
}

void Relay::close() {
  stop();
  consumer_->close();
  throw_failure();
}

}  // namespace tbda::process
