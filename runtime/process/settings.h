// What the environment asks of a process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "runtime/format/selection.h"

namespace tbda::process {

struct Settings {
  std::string spool;   // empty unless `tbda run` started the program
  std::string prefix;  // without a spool, the profile's path up to the process's number
  bool is_tracing = false;
  bool has_second_core = false;
  std::size_t memory_limit = 0;
  format::Selection selection;
  std::optional<double> budget;  // never with a selection
  std::uint32_t task_wait = 10;  // in seconds
};

Settings read_settings();

}  // namespace tbda::process
