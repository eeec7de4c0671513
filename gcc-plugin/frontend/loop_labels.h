// GCC's loop tree is not the source's: a body that always breaks is no loop there, directly nested
// `do` loops are one, and the statements before a `break` lie outside. So the front ends' loop
// statements get labels at their boundaries. Unlike statements, labels change no warning, and they
// carry all their data with them through cloned constructors and precompiled headers.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

enum class Boundary : std::uint8_t {
  begin,  // control arrives at the loop
  head,   // an iteration starts; the test follows if that is at the top
  body,
  tail,   // the test at the bottom follows
  end,    // control has left the loop
  close,  // the loop's text ends with the jump back that follows
};

struct LoopLabel {
  Boundary boundary;
  format::LoopForm form;
  location_t location;
};

/// A LABEL_EXPR for `function`.
tree build_loop_label(const LoopLabel& label, tree function);

/// Nothing if the statement is no such label.
std::optional<LoopLabel> as_loop_label(gimple* statement);

/// Labels the loops of a C or C++ function that is about to be genericized.
void label_c_loops(tree function);

/// Labels the loops of a Fortran procedure that is not yet gimplified.
void label_fortran_loops(cgraph_node* procedure);

}  // namespace tbda::plugin
