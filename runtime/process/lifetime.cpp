#include "runtime/process/lifetime.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

#include "runtime/process/arena.h"
#include "runtime/process/process.h"
#include "runtime/process/signals.h"
#include "runtime/process/thread.h"

namespace tbda::process {
namespace {

constinit std::atomic<bool> has_exited = false;

void start_child() {
  abandon_stream();
  Process::abandon();
  abandon_arena();
  inherit_signals();
  has_exited = false;
}

// Destructors run from within an exit handler, and one that is registered meanwhile runs after it:
// after the destructors of all libraries, in whatever order those were loaded.
[[gnu::destructor]] void save_after_all_destructors() {
  if (on_exit([](int, void*) { save_at_exit(); }, nullptr) != 0) save_at_exit();
}

}  // namespace

void watch_process() {
  pthread_atfork(nullptr, nullptr, start_child);
  at_quick_exit(save_at_exit);
  watch_signals();
}

void save_at_exit() {
  if (!Process::is_started()) return;
  if (!has_exited) save_before_leaving();
  has_exited = true;
  yield_to_fatal_signal();
}

void save_before_leaving() {
  if (Process::is_started()) run_privately([] { Process::current().save(true); });
}

void save_before_dying(int signal) {
  if (Process::is_started()) run_privately([signal] { Process::current().note_death(signal); });
  save_before_leaving();
}

void give_up_second_core() {
  if (Process::is_started()) run_privately([] { Process::current().give_up_second_core(); });
}

void stay() {
  if (Process::is_started()) run_privately([] { Process::current().carry_on(); });
}

}  // namespace tbda::process
