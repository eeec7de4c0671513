// Tries directives on the real program, and keeps those that are right and pay.
#pragma once

#include <string>
#include <vector>

#include "analyzer/patch/expected_output.h"
#include "analyzer/patch/working_copy.h"

namespace tbda::parallelize {

struct Trial {
  std::string command;  // runs the program, and builds it first unless `build` does
  std::string build;
  LineChoice lines;  // what it ignores may also be the name of a file
  std::uint32_t threads = 2;
  Tolerance tolerance{1e-6};  // given a reduction
  bool keeps_slow = false;
};

struct Verified {
  Edits kept;
  std::vector<Refusal> dropped;
  double serial_seconds = 0;
  double parallel_seconds = 0;
};

/// Leaves the sources as they were. Throws `Error` if the commands cannot tell anything.
Verified verify(const graph::Program& program, const Edits& edits, const Trial& trial,
                const Progress& say);

}  // namespace tbda::parallelize
