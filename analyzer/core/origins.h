// Follows a pointer from an access back through the calls that handed it down:
//
//   void put(double* where) { *where = 0; }    the write comes from the parameter `where`,
//   void fill(double* out) { put(out + 1); }   and seen from `fill`, from the argument `out`
#pragma once

#include "analyzer/core/run.h"

namespace tbda::analysis {

struct Origin {
  const format::Argument* argument = nullptr;  // null if the pointer does not come from there
  bool is_direct = false;                      // the access lies within what the argument points to
};

/// Of a site in a callee, as seen from the context of a function's body that lies around it.
Origin origin_of(const graph::Run& run, format::Index site, format::Index body);

}  // namespace tbda::analysis
