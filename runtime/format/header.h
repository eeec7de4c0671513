// The first bytes of everything that TBDA stores: what it is, and in which version of its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tbda::format {

enum class Content { notes, profile, trace };

inline constexpr std::size_t signature_size = 8;
inline constexpr std::size_t header_size = signature_size + 4;

/// The header of `content` in its current version.
std::string header(Content content);

/// Takes the header off the front of `bytes` and returns its version. Throws `Error` if it is
/// missing, another content's, or newer than this build reads.
std::uint32_t take_header(std::string_view& bytes, Content expected);

}  // namespace tbda::format
