#include "runtime/process/stream.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include "runtime/process/failure.h"

namespace tbda::process {

Stream::Stream(Recorder& recorder, std::span<abi::Word> words)
    : recorder_(recorder),
      words_(words),
      buffer_(&__tbda_buffer),
      thread_(gettid()),
      unconsumed_(words.data()) {
  buffer_->omits_accesses = 0;
  attempt(recorder_, [&] { consumer_ = std::make_unique<Relay>(recorder_.open_stream()); });
}

void Stream::drain(const abi::Word* cursor) {
  const std::lock_guard lock(mutex_);
  consume_up_to(cursor);
  note_omission(!consumer_ || !consumer_->wants_accesses());
}

void Stream::restore_omission(bool omits) {
  const std::lock_guard lock(mutex_);
  note_omission(omits);
}

void Stream::note_omission(bool omits) {
  if (omits == (buffer_->omits_accesses != 0)) return;
  buffer_->omits_accesses = omits ? 1 : 0;
  const std::array record{head(omits ? abi::Op::accesses_off : abi::Op::accesses_on)};
  if (consumer_) consume(record);
}

void Stream::restart(const abi::Word* cursor) {
  const std::lock_guard lock(mutex_);
  unconsumed_ = holds(cursor) ? cursor : words_.data();
}

void Stream::move_to_this_thread() {
  const std::lock_guard lock(mutex_);
  buffer_ = &__tbda_buffer;
  thread_ = gettid();
}

void Stream::start_relay() {
  const std::lock_guard lock(mutex_);
  if (consumer_) attempt(recorder_, [&] { consumer_->start(); });
}

void Stream::stop_relay() {
  const std::lock_guard lock(mutex_);
  if (consumer_) consumer_->stop();
}

void Stream::add(std::initializer_list<abi::Word> record) {
  const std::lock_guard lock(mutex_);
  catch_up();
  if (consumer_) consume(record);
}

void Stream::catch_up() {
  // A thread that ran instrumented code after its last destructor has taken its cursor with it.
  if (tgkill(getpid(), thread_, 0) == 0) {
    consume_up_to(std::atomic_ref(buffer_->cursor).load(std::memory_order_acquire));
  }
}

std::unique_lock<std::mutex> Stream::checkpoint(bool is_complete) {
  std::unique_lock lock(mutex_);
  catch_up();
  if (consumer_) attempt(recorder_, [&] { consumer_->checkpoint(is_complete); });
  return lock;
}

void Stream::close() {
  const std::lock_guard lock(mutex_);
  close_consumer();
}

bool Stream::holds(const abi::Word* cursor) const {
  return cursor >= words_.data() && cursor <= words_.data() + words_.size();
}

void Stream::consume_up_to(const abi::Word* cursor) {
  if (!consumer_ || !holds(cursor) || cursor <= unconsumed_) return;
  consume({std::exchange(unconsumed_, cursor), cursor});
}

void Stream::consume(std::span<const abi::Word> records) {
  if (!attempt(recorder_, [&] { consumer_->consume(records); })) close_consumer();
}

void Stream::close_consumer() {
  if (consumer_) attempt(recorder_, [&] { consumer_->close(); });
  consumer_.reset();
}

}  // namespace tbda::process
