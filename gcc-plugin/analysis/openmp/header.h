// The header of a counted loop, as OpenMP would take it apart.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

struct Header {
  std::string objection = {};  // if there is one, the rest is unknown
  const Induction* counter = nullptr;
  tree variable = NULL_TREE;  // its declaration, or its place in memory; null for a range
  gimple* test = nullptr;
  tree first = NULL_TREE;
  tree limit = NULL_TREE;  // a GENERIC expression, in the type of the comparison
  format::LoopHeader note = {};

  /// What evaluates it, ahead of the loop and in the test. With OpenMP each thread may do so once.
  std::vector<gimple*> statements = {};
};

Header find_header(const Candidate& loop);

/// Whether a header of C, whose text ends there, sets anything but the counter and its own
/// variables.
bool has_side_effect(const Candidate& loop, const Header& header, format::TextPosition end);

}  // namespace tbda::plugin::openmp
