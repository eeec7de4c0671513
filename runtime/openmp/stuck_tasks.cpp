#include "runtime/openmp/stuck_tasks.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <string>

#include "runtime/abi/environment.h"
#include "runtime/openmp/team.h"
#include "runtime/process/process.h"
#include "runtime/process/warning.h"

namespace tbda::openmp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds longest_look(500);
constexpr int patience_with_other_loops = 6;  // times that with a likely wait

struct OpenTasks {
  Word depth = 0;
  Word first_deferrable = 0;  // its depth, or 0
};

constinit thread_local OpenTasks open_tasks;

Team& waiting_team() {
  return *(running_member() != nullptr ? *running_member() : innermost_member()).team;
}

[[noreturn]] void end_process(long seconds) {
  record(Step::stuck);
  process::run_privately([&] {
    process::warn("the program is ended, as a task has waited in vain for " +
                  std::to_string(seconds) +
                  " s. Under TBDA a task runs at once, and so must not wait for code that comes "
                  "after it. If it was only slow, raise " +
                  abi::task_wait_variable);
  });
  std::abort();
}

}  // namespace

void follow_tasks(Step step, Word flags) {
  OpenTasks& open = open_tasks;
  if (step == Step::task) {
    ++open.depth;
    if (open.first_deferrable == 0 && (flags & abi::TaskFlags::undeferred) == 0)
      open.first_deferrable = open.depth;
    note_progress();
  } else if (step == Step::task_end && open.depth-- == open.first_deferrable) {
    open.first_deferrable = 0;
  }
}

bool is_in_deferrable_task() { return open_tasks.first_deferrable != 0; }

void note_progress() {
  Team& team = waiting_team();
  team.idle_time = {};
  team.last_look.reset();
}

void end_if_stuck(bool is_likely) {
  if (!is_in_deferrable_task()) return;
  const auto now = Clock::now();
  Team& team = waiting_team();
  // A long time between two looks may have been work.
  team.idle_time += std::min<Clock::duration>(now - team.last_look.value_or(now), longest_look);
  team.last_look = now;
  const std::chrono::seconds limit(process::Process::settings().task_wait *
                                   (is_likely ? 1L : patience_with_other_loops));
  if (team.idle_time > limit) end_process(limit.count());
}

}  // namespace tbda::openmp
