#include "analyzer/recording/supervision.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <utility>

#include "runtime/format/error.h"

namespace tbda::recording {
namespace {

using Words = std::vector<std::string>;

std::vector<char*> as_argv(const Words& words) {
  std::vector<char*> argv;
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void fail_to_start(const std::string& program, int cause) {
  const bool is_local =
      program.find('/') == std::string::npos && access(program.c_str(), F_OK) == 0;
  throw Error(fmt::format("cannot run {}: {}; {}", program, std::strerror(cause),
                          is_local ? "write ./" + program : "check its name and permissions"));
}

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

pid_t start(const Words& words, const sigset_t& mask) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &mask);
  pid_t program = 0;
  const int error = posix_spawnp(&program, words[0].c_str(), nullptr, &attributes,
                                 as_argv(words).data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) fail_to_start(words[0], error);
  return program;
}

/// What a terminal or the program itself sends to the whole group has reached the program already.
bool is_for_program(const siginfo_t& signal, pid_t program) {
  if (signal.si_code == SI_KERNEL) return signal.si_signo != SIGINT && signal.si_signo != SIGQUIT;
  return signal.si_signo != SIGCHLD && signal.si_pid != program;
}

int wait_for_program(pid_t program, const sigset_t& signals) {
  for (;;) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == program) return status;
    }
    siginfo_t signal{};
    if (sigwaitinfo(&signals, &signal) > 0 && is_for_program(signal, program)) {
      kill(program, signal.si_signo);
    }
  }
}

bool has_descendants() {
  pid_t ended = 0;
  do {
    ended = waitpid(-1, nullptr, WNOHANG);
  } while (ended > 0);
  return ended == 0;
}

/// A descendant has a second to show that it is profiled, since others may be daemons.
void wait_for_stragglers(const Spool& spool, const sigset_t& signals, bool is_patient) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  const timespec tick{0, 100'000'000};
  bool has_told = false;
  while (has_descendants()) {
    if (Clock::now() > deadline) {
      const std::optional<pid_t> running = spool.running_process();
      if (!running || !is_patient) return;
      if (!std::exchange(has_told, true)) {
        fmt::print(stderr, "tbda: waiting for process {}; Ctrl-C leaves it out\n", *running);
      }
    }
    const int signal = sigtimedwait(&signals, nullptr, &tick);
    if (signal > 0 && signal != SIGCHLD) is_patient = false;
  }
}

}  // namespace

int supervise(const Words& words, const Spool& spool) {
  const sigset_t signals =
      set_of({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXFSZ});
  sigset_t original;
  sigprocmask(SIG_BLOCK, &signals, &original);
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  const int status = wait_for_program(start(words, original), signals);
  wait_for_stragglers(spool, signals, WIFEXITED(status));
  return status;
}

int end_like(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  const int signal = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0);  // a core file of tbda's would replace the program's
  std::signal(signal, SIG_DFL);
  const sigset_t set = set_of({signal});
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
  std::raise(signal);
  return 128 + signal;  // as a shell reports it; a container's first process survives the signal
}

void become(const Words& words) {
  execvp(words[0].c_str(), as_argv(words).data());
  fail_to_start(words[0], errno);
}

}  // namespace tbda::recording
