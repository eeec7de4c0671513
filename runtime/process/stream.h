// The consuming side of a thread's buffer.
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "runtime/abi/hooks.h"
#include "runtime/process/recorder.h"
#include "runtime/process/relay.h"

namespace tbda::process {

/// After a failure it drops whatever comes, and the program runs on.
class Stream {
 public:
  /// For the calling thread, which appends to `words`.
  Stream(Recorder& recorder, std::span<abi::Word> words);

  // For the stream's own thread.

  /// Consumes the records up to `cursor`, and settles whether the next ones have accesses.
  void drain(const abi::Word* cursor);

  /// Code that a signal handler has interrupted must go on with accesses, or without, as before.
  void restore_omission(bool omits);

  /// The next records start at `cursor`, if that lies in the buffer, and else at its start.
  void restart(const abi::Word* cursor);

  /// The calling thread becomes the stream's own.
  void move_to_this_thread();

  /// See `Relay::start`.
  void start_relay();

  // For any thread.

  void stop_relay();

  /// Consumes what the thread has appended so far, and then this record.
  void add(std::initializer_list<abi::Word> record);
  pid_t thread() const { return thread_; }

  /// Consumes what the thread has appended so far, which may meanwhile append more. The stream
  /// stands still for as long as the result is kept.
  [[nodiscard]] std::unique_lock<std::mutex> checkpoint(bool is_complete);
  void close();

 private:
  bool holds(const abi::Word* cursor) const;
  void note_omission(bool omits);
  void catch_up();
  void consume_up_to(const abi::Word* cursor);
  void consume(std::span<const abi::Word> records);
  void close_consumer();

  Recorder& recorder_;
  std::span<abi::Word> words_;
  abi::Buffer* buffer_;
  pid_t thread_;
  std::mutex mutex_;
  const abi::Word* unconsumed_;
  std::unique_ptr<Relay> consumer_;
};

}  // namespace tbda::process
