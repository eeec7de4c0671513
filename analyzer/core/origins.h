// Follows a pointer from an access back through the calls that handed it down:
//
//   void put(double* where) { *where = 0; }    the write comes from the parameter `where`,
//   void fill(double* out) { put(out + 1); }   and seen from `fill`, from the argument `out`
#pragma once

#include <vector>

#include "analyzer/core/run.h"

namespace tbda::analysis {

struct Origin {
  const format::Argument* argument = nullptr;  // null if the pointer does not come from there
  bool is_direct = false;                      // the access lies within what the argument points to
};

class Origins {
 public:
  explicit Origins(const graph::Run& run);

  /// Of a site in a callee, as seen from the context of a function's body that lies around it.
  Origin of(format::Index site, format::Index body) const;

  /// The context of the body of a context's function.
  format::Index body_of(format::Index context) const;

 private:
  const graph::Run& run_;
  std::vector<bool> is_reentered_;  // by context: other calls than its opening one lead to it
};

}  // namespace tbda::analysis
