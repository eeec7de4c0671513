// A copy of a Fortran loop in the same procedure needs labels and construct names of its own.
#pragma once

#include <optional>

#include "gcc-plugin/frontend/text/fortran_statements.h"

namespace tbda::plugin::text {

/// Nothing if the loop uses a label in a way that is not followed here.
std::optional<std::vector<format::Renaming>> find_renamings(
    const SourceFile& file, const std::vector<Statement>& statements, std::size_t loop,
    std::size_t fixed_width);

}  // namespace tbda::plugin::text
