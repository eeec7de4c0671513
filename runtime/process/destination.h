// The file that a process writes.
#pragma once

#include <string>

#include "runtime/process/settings.h"

namespace tbda::process {

class Destination {
 public:
  explicit Destination(const Settings& settings) : settings_(settings) {}

  /// One that no other process or earlier run has. An `exec` keeps the process's number.
  const std::string& path();

  /// Tells `tbda run` whether there is more to come, so that it waits for it, or knows of its loss.
  void mark_running();
  void mark_finished();

 private:
  const Settings& settings_;
  std::string path_;
};

}  // namespace tbda::process
