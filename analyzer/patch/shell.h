// Runs the user's command lines.
#pragma once

#include <csignal>
#include <cstdint>
#include <string>
#include <vector>

namespace tbda::parallelize {

struct Execution {
  int status = 0;
  std::string output;
  std::string errors;
  double seconds = 0;
  bool used_openmp = false;

  bool timed_out() const { return status == 124; }
  bool was_signalled() const { return status > 128 && status <= 128 + SIGRTMAX; }

  /// Whether the program chose its status, and not a signal, `timeout` or the shell.
  bool has_own_status() const { return (status < 124 || status > 127) && !was_signalled(); }
};

/// A halting command is paused again and again, which lengthens the times that it measures.
enum class Pace { full, halting };

/// While one exists, a signal that would end tbda stops the command and throws `Error` instead.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  ~Shell();

  /// With no standard input. A limit of 0 seconds is none.
  static Execution run(const std::string& command, std::uint32_t threads, double limit,
                       Pace pace = Pace::full);

 private:
  std::vector<struct sigaction> previous_;
};

}  // namespace tbda::parallelize
