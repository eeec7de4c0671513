// The places where a loop's text names a variable or a member, so that a patch can put another
// name there.
#pragma once

#include <span>

#include "gcc-plugin/frontend/text/fortran_statements.h"

namespace tbda::plugin::text {

/// `loop` are its tokens in the file. It has no mentions if macros or lambdas could hide one.
Mentions c_mentions(const SourceFile& file, Tokens loop, const Macros& macros);

/// Only those of components. Any other name has an empty list.
Mentions fortran_mentions(const SourceFile& file, std::span<const Statement> loop,
                          std::size_t fixed_width, const Macros& macros);

}  // namespace tbda::plugin::text
