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
};

/// While one exists, a signal that would end tbda stops the command and throws `Error` instead.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  ~Shell();

  /// With no standard input. A limit of 0 seconds is none.
  static Execution run(const std::string& command, std::uint32_t threads, double limit);

 private:
  std::vector<struct sigaction> previous_;
};

}  // namespace tbda::parallelize
