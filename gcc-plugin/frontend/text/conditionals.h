// Fortran's text is read with all branches of `#if`. The compiler has seen only some of them.
#pragma once

#include <optional>

#include "gcc-plugin/frontend/text/source_file.h"

namespace tbda::plugin::text {

/// What follows the `#`, in a line for the preprocessor.
std::optional<std::string_view> preprocessor_command(std::string_view line);

/// Whether one of the lines from `first` to `last` is for the preprocessor, with this start.
bool has_preprocessor_line(const SourceFile& file, std::uint32_t first, std::uint32_t last,
                           std::string_view command = "");

/// Whether the compiler reads the line `other` whenever it reads the line `known`.
bool is_compiled_with(const SourceFile& file, std::uint32_t known, std::uint32_t other);

}  // namespace tbda::plugin::text
