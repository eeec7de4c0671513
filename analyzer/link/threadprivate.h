// Scratch storage that a callee reaches by name, and that no clause can therefore copy.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// A variable or a COMMON block.
struct ThreadGlobal {
  std::string symbol;
  std::string common;                     // the name of the block
  std::vector<format::AddedLines> lines;  // that declare it `threadprivate`
  std::uint64_t bytes = 0;
  std::vector<std::string> items =
      {};                    // source for those of its variables that the loop's text has
  bool is_confined = false;  // nothing outside the loop can reach it, with the present calls
};

/// Chooses those that the run has shown a need for, and gives each of their written arrays a
/// variable that `is_threadprivate`. `function` is the loop's own.
std::vector<ThreadGlobal> make_threadprivate(const Program& program, Index function,
                                             const std::set<Source>& carrying, Draft& draft);

}  // namespace tbda::link
