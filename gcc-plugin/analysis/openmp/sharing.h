// The variables that a loop may write, and how its iterations use each.
#pragma once

#include "gcc-plugin/analysis/openmp/header.h"
#include "gcc-plugin/analysis/openmp/objects.h"

namespace tbda::plugin::openmp {

struct Sharing {
  std::string objection;
  std::vector<format::LoopVariable> variables;
  std::vector<Object> objects;   // for each variable
  std::vector<Object> escaping;  // whose addresses the loop keeps, compares or turns into numbers
  std::vector<tree> escaping_pointers;  // those addresses
  Index counter = none;
  bool fits_in_block = false;  // a Fortran rewrite can declare variables around the loop
};

/// The local numbers that the loop neither reads nor writes. A clause on one does no harm.
std::vector<std::string> idle_variables(const Candidate& loop, const Header& header,
                                        const Speller& speller);

Sharing find_sharing(const Candidate& loop, const Header& header, const Speller& speller);

}  // namespace tbda::plugin::openmp
