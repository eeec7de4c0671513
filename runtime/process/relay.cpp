#include "runtime/process/relay.h"

#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <utility>

#include "runtime/process/thread.h"

namespace tbda::process {

Relay* Relay::companion() {
  // The two take turns at being the slower one, and the program must be able to run ahead of each.
  constexpr std::size_t batches_with_companion = 32;
  if (companion_) return companion_.get();
  std::unique_ptr<Consumer> opened = consumer_->open_companion();
  if (!opened) return nullptr;
  companion_ = std::make_unique<Relay>(std::move(opened));
  companion_->batches_.resize(batches_with_companion);
  wait_until_idle();
  batches_.resize(batches_with_companion);
  return companion_.get();
}

void Relay::start() {
  if (is_stopping_) return;
  const auto run = [](void* relay) -> void* {
    static_cast<Relay*>(relay)->serve();
    return nullptr;
  };
  if (!is_running_) is_running_ = pthread_create(&thread_, nullptr, run, this) == 0;
  if (is_running_ && companion() != nullptr) companion_->start();
}

void Relay::stop() {
  if (companion_) companion_->stop();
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
  if (companion_) companion_->throw_failure();
  const std::lock_guard lock(mutex_);
  if (failure_ && !std::exchange(has_thrown_, true)) std::rethrow_exception(failure_);
}

void Relay::consume(std::span<const abi::Word> records) {
  consumer_->note_arrival(records.size());
  if (companion() != nullptr) companion_->consume(records);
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
  if (companion_) companion_->wait_until_idle();
  consumer_->checkpoint(is_complete);
  throw_failure();
}

void Relay::close() {
  stop();
  consumer_->close();
  throw_failure();
}

}  // namespace tbda::process
