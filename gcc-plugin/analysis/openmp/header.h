// The header of a counted loop, as OpenMP would take it apart.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"
#include "gcc-plugin/frontend/concurrent.h"

namespace tbda::plugin::openmp {

struct Header {
  std::string objection = {};  // if there is one, the rest is unknown
  const Induction* counter = nullptr;
  tree variable = NULL_TREE;  // its declaration, or its place in memory; null for a range
  gimple* test = nullptr;
  tree first = NULL_TREE;
  tree limit = NULL_TREE;  // a GENERIC expression, in the type of the comparison
  format::LoopHeader note = {};
  const ConcurrentNest* nest = nullptr;  // of a `do concurrent`

  /// What evaluates it, ahead of the loop and in the test. With OpenMP each thread may do so once.
  std::vector<gimple*> statements = {};

  bool holds(gimple* statement) const { return std::ranges::count(statements, statement) > 0; }
};

/// The first part of a `for` may be taken as a statement ahead of the loop.
enum class FirstPart : std::uint8_t { in_header, ahead };

Header find_header(const Candidate& loop, FirstPart first_part);

/// Whether a new header of C steps the counter as the old text does. `step` is where the body did
/// that, if it did.
bool keeps_steps(const Candidate& loop, const Header& header, const format::Stretch* step);

/// Whether a header of C, whose text ends there, sets anything but the counter and its own
/// variables. Without an end its third part is left out.
bool has_side_effect(const Candidate& loop, const Header& header, format::TextPosition end);

}  // namespace tbda::plugin::openmp
