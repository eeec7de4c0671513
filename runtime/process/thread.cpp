#include "runtime/process/thread.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <new>
#include <utility>

#include "runtime/process/failure.h"
#include "runtime/process/process.h"
#include "runtime/process/signal_mask.h"
#include "runtime/process/warning.h"
#include "runtime/process/workspace.h"

__thread tbda::abi::Buffer __tbda_buffer;

namespace tbda::process {
namespace {

struct Visit {
  void (*work)(void*);
  void* argument;
  abi::Word* cursor = nullptr;  // where the thread's records ended
  abi::Buffer next = {};        // what it finds afterwards
};

struct Thread {
  Workspace* workspace = nullptr;
  Stream* stream = nullptr;
  Visit* visit = nullptr;   // while it is in the runtime
  bool is_ignored = false;  // it is the runtime's own, or there was no memory for it
};

constinit thread_local Thread thread;

// Takes the records that nobody wants: the runtime calls `memcpy` and the like, and the program may
// have instrumented ones.
constinit std::array<abi::Word, abi::max_append_words> sink{};

abi::Buffer empty_buffer() {
  const std::span<abi::Word> words = thread.workspace->words();
  return {words.data(), &words[words.size() - abi::max_append_words], 0};
}

/// All but `omits_accesses`, which is the stream's.
void set_buffer(abi::Buffer buffer) {
  __tbda_buffer.limit = buffer.limit;
  std::atomic_ref(__tbda_buffer.cursor).store(buffer.cursor, std::memory_order_release);
}

void end_thread(void* /*workspace*/) {
  const SignalsBlocked blocked;
  run_privately([] {
    if (Stream* stream = std::exchange(thread.stream, nullptr)) {
      Process::current().close_stream(*stream);
    }
    thread.visit->next = {};
  });
  std::exchange(thread.workspace, nullptr)->destroy();
}

/// A destructor of the program's that runs after `end_thread` makes the thread start over.
bool start_thread() {
  static constinit pthread_key_t key{};
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  thread.workspace = Workspace::create();
  if (thread.workspace == nullptr) {
    thread.is_ignored = true;
    note_lack_of_memory();
    return false;
  }
  pthread_once(&once, [] { pthread_key_create(&key, end_thread); });
  pthread_setspecific(key, thread.workspace);
  return true;
}

void serve_visit() {
  Visit& visit = *thread.visit;
  try {
    if (thread.stream == nullptr) {
      thread.stream = &Process::current().open_stream(thread.workspace->words());
    }
    thread.stream->drain(visit.cursor);
    set_buffer({});
    visit.next = empty_buffer();
    visit.work(visit.argument);
  } catch (const std::bad_alloc&) {
    thread.is_ignored = thread.stream == nullptr;
    note_lack_of_memory();
  } catch (const std::exception& failure) {
    warn(failure.what());
  }
  if (thread.stream != nullptr) thread.stream->restart(visit.next.cursor);
}

bool is_in_buffer(const abi::Word* cursor) {
  if (thread.workspace == nullptr) return false;
  const std::span<abi::Word> words = thread.workspace->words();
  return cursor >= words.data() && cursor <= &words[words.size() - abi::max_append_words];
}

}  // namespace

void run_privately(void (*work)(void*), void* argument) {
  if (thread.visit != nullptr || thread.is_ignored) return;
  const int error = errno;
  const SignalsBlocked blocked;
  Visit visit{work, argument, __tbda_buffer.cursor};
  thread.visit = &visit;
  __tbda_buffer.limit = nullptr;

  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  if (thread.workspace != nullptr || start_thread()) thread.workspace->call(serve_visit);
  set_buffer(visit.next);
  thread.visit = nullptr;
  pthread_setcancelstate(cancel_state, nullptr);
  errno = error;
}

bool is_recording() { return thread.stream != nullptr && thread.visit == nullptr; }

void ignore_this_thread() { thread.is_ignored = true; }

void offer_second_core() {
  run_privately([] { Process::offer_second_core(*thread.stream); });
}

void abandon_stream() {
  thread.stream = nullptr;
  set_buffer({});
}

Outlet exchange_outlet(const Outlet& outlet) {
  const Outlet old{thread.workspace, thread.stream, __tbda_buffer};
  thread.workspace = outlet.workspace;
  thread.stream = outlet.stream;
  __tbda_buffer.omits_accesses = outlet.buffer.omits_accesses;
  set_buffer(outlet.buffer);
  if (thread.stream != nullptr) thread.stream->move_to_this_thread();
  return old;
}

Interruption::Interruption() : buffer_(__tbda_buffer), has_words_(is_in_buffer(buffer_.cursor)) {
  if (has_words_) std::copy_n(buffer_.cursor, words_.size(), words_.begin());
}

void Interruption::end() const {
  if (__tbda_buffer.cursor != buffer_.cursor ||
      __tbda_buffer.omits_accesses != buffer_.omits_accesses) {
    run_privately([&] {
      thread.visit->next = buffer_;
      thread.stream->restore_omission(buffer_.omits_accesses != 0);
    });
  }
  if (has_words_) std::copy(words_.begin(), words_.end(), buffer_.cursor);
}

}  // namespace tbda::process

tbda::abi::Word* __tbda_make_room() {
  tbda::process::run_privately([] {});
  tbda::abi::Word* cursor = std::atomic_ref(__tbda_buffer.cursor).load(std::memory_order_relaxed);
  return __tbda_buffer.limit != nullptr ? cursor : tbda::process::sink.data();
}
