// Notes and profiles as bytes: a signature, a version, and a checksummed zstd frame of MessagePack.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/format/error.h"
#include "runtime/format/notes.h"
#include "runtime/format/profile.h"

namespace tbda::format {

std::string encode_unit(const Unit& unit);
std::string encode_profile(const Profile& profile);

// The decoders throw `Error` unless the bytes are whole and every index in them is in range. Its
// message continues a sentence that starts with the file's name.

class Overlong : public Damaged {
 public:
  Overlong() : Damaged("bytes after its end") {}
};

/// Takes one unit off the front of `bytes`.
Unit decode_unit(std::string_view& bytes);
Profile decode_profile(std::string_view bytes);

/// The value for `Function::identity`, whichever way a unit spelt the names of the files.
std::uint64_t identity_of(Function function);

/// Nothing unless it is a regular file that can be read, of a size that a source can have.
std::optional<std::string> text_of_file(const std::string& path);

/// The value for `SourceFile::checksum`.
std::uint64_t checksum_of_file(const std::string& path);

}  // namespace tbda::format
