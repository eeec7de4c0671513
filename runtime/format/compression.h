#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tbda::format {

/// One zstd frame, with a checksum.
std::string compress(std::string_view bytes);

/// Takes one frame off the front of `bytes`. Throws `Error` if it is cut short or damaged, or holds
/// more than `most` bytes.
std::string take_decompressed(std::string_view& bytes, std::size_t most);

}  // namespace tbda::format
