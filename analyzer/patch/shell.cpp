#include "analyzer/patch/shell.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <thread>

#include "runtime/format/file.h"

namespace tbda::parallelize {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

volatile std::sig_atomic_t is_stopped = 0;
volatile std::sig_atomic_t running = 0;

void stop(int /*signal*/) {
  is_stopped = 1;
  if (running != 0) kill(running, SIGTERM);
}

class Capture {
 public:
  Capture() = default;
  Capture(const Capture&) = delete;
  ~Capture() { close(descriptor); }

  std::string text() const {
    return format::read_file(fmt::format("/proc/self/fd/{}", descriptor));
  }

  const int descriptor = memfd_create("tbda-verify", MFD_CLOEXEC);
};

/// Removes what libgomp prints for OMP_DISPLAY_ENV, and tells whether there was any.
bool take_banners(std::string& text) {
  constexpr std::string_view begin = "\nOPENMP DISPLAY ENVIRONMENT BEGIN";
  constexpr std::string_view end = "OPENMP DISPLAY ENVIRONMENT END\n";
  const std::size_t size = text.size();
  for (std::size_t at = 0; (at = text.find(begin, at)) != std::string::npos;) {
    const std::size_t last = text.find(end, at);
    text.erase(at, last == std::string::npos ? last : last + end.size() - at);
  }
  return text.size() < size;
}

/// Pauses are frequent, to fall into brief phases too. The first ones are long enough to show in
/// hundredths of a second, and the later ones double the time.
int await_end(pid_t child, Pace pace) {
  constexpr std::chrono::milliseconds stint(1);
  constexpr std::chrono::milliseconds long_pause(12);
  constexpr std::size_t long_pauses = 50;
  int status = 0;
  for (std::size_t pauses = 0; waitpid(child, &status, pace == Pace::halting ? WNOHANG : 0) == 0;) {
    // The group holds all that the command starts, but is only there once `timeout` has made it.
    if (kill(-child, SIGSTOP) == 0) {
      std::this_thread::sleep_for(pauses++ < long_pauses ? long_pause : stint);
      kill(-child, SIGCONT);
    }
    std::this_thread::sleep_for(stint);
  }
  return status;
}

}  // namespace

Shell::Shell() {
  struct sigaction action {};
  action.sa_handler = stop;
  action.sa_flags = SA_RESTART;
  for (const int signal : stop_signals) sigaction(signal, &action, &previous_.emplace_back());
}

Shell::~Shell() {
  for (std::size_t at = 0; at < stop_signals.size(); ++at) {
    sigaction(stop_signals[at], &previous_[at], nullptr);
  }
}

Execution Shell::run(const std::string& command, std::uint32_t threads, double limit, Pace pace) {
  // `timeout` passes a signal on to everything that the command started.
  std::vector<std::string> words{"env",
                                 fmt::format("OMP_NUM_THREADS={}", threads),
                                 "OMP_DISPLAY_ENV=true",
                                 "timeout",
                                 "--kill-after=2",
                                 fmt::format("{:.0f}", limit),
                                 "sh",
                                 "-c",
                                 command};
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&streams, output.descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, errors.descriptor, STDERR_FILENO);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "env", &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (failure != 0) throw Error(fmt::format("cannot run a command: {}", std::strerror(failure)));

  running = child;
  if (is_stopped != 0) kill(child, SIGTERM);
  const int status = await_end(child, pace);
  running = 0;
  if (is_stopped != 0) throw Error("interrupted");
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  Execution execution{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      output.text(), errors.text(), time.count()};
  execution.used_openmp = take_banners(execution.output);
  execution.used_openmp |= take_banners(execution.errors);
  return execution;
}

}  // namespace tbda::parallelize
