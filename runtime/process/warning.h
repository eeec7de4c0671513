#pragma once

#include <string_view>

namespace tbda::process {

/// One line on standard error, without allocating and past the program's own buffers. Only for use
/// while signals are blocked: it also takes back those that a failed write of ours has raised.
void warn(std::string_view message);

}  // namespace tbda::process
