// The blocks that the model of one loop, or of a whole function, describes. It leaves out the code
// from which there is no way back, as after a failed check, and the handlers of exceptions.
#pragma once

#include "gcc-plugin/analysis/model/extent.h"
#include "gcc-plugin/analysis/openmp/reallocations.h"
#include "gcc-plugin/analysis/operations.h"

namespace tbda::plugin::openmp {

struct Body {
  std::string no_model;  // to follow "it"
  std::vector<Extent::Member> members;
  std::set<edge> ignored;
  format::Endings endings;
  std::set<std::string> library_calls;  // as in `format::Links`

  void add_if_library_call(gimple* statement);
  void describe(format::Links& links) const;
};

/// `test` is what ends the loop.
Body body_of_loop(const LoopTree& loops, const Operations& operations, Index loop, gimple* test,
                  std::span<const Reallocation> avoided);

/// Of the current function. It has no members if that never returns.
Body body_of_function(const LoopTree& loops, const Operations& operations);

}  // namespace tbda::plugin::openmp
