#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tbda::format {

/// As zstd's levels.
enum class Effort : std::int8_t { usual = 0, least = -1 };

/// One zstd frame, with a checksum.
std::string compress(std::string_view bytes, Effort effort = Effort::usual);

/// Takes one frame off the front of `bytes`. Throws `Error` if it is cut short or damaged, or holds
/// more than `most` bytes.
std::string take_decompressed(std::string_view& bytes, std::size_t most);

}  // namespace tbda::format
