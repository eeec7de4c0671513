// Files on disk. Every `Error` from here names its file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/format/error.h"
#include "runtime/format/header.h"
#include "runtime/format/profile.h"

namespace tbda::format {

/// The system refused to read or write a file.
class FileError : public Error {
 public:
  FileError(const std::string& message, int cause) : Error(message), cause_(cause) {}

  /// A value of `errno`.
  int cause() const { return cause_; }

 private:
  int cause_;
};

/// Runs `decode`, and puts the file's name in front of what it has to say about the content.
template <class Decode>
auto naming(const std::string& path, const Decode& decode) {
  try {
    return decode();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw Error(path + " " + error.what());
  }
}

class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  ~InputFile();

  /// The next `size` bytes, or fewer at the end of the file.
  std::string read(std::size_t size = std::string::npos);

  /// The last `size` bytes, if it is a regular file that has so many. Reading goes on where it was.
  std::optional<std::string> tail(std::size_t size) const;

  int descriptor() const { return descriptor_; }

 private:
  std::string path_;
  int descriptor_;
};

/// A device, a pipe, or a name such as /dev/stdout for what the caller has opened. Writing to it
/// replaces nothing.
bool is_stream(const std::string& path);

/// Appears under its name at `commit`, whole, or else not at all. A stream is appended to, and a
/// symbolic link is followed.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;
  std::string draft_;  // empty where nothing is left to rename
  int descriptor_ = -1;
};

std::string read_file(const std::string& path);
Profile read_profile(const std::string& path);

/// Of a file whose first `bytes` have been read. Its errors do not name the file.
Profile read_rest_of_profile(InputFile& file, std::string bytes);

/// Whether it is a regular file with the signature of this content.
bool holds(const std::string& path, Content content);

/// Whole or not at all.
void write_file(const std::string& path, std::string_view bytes);

/// Creates the file if need be, and holds it open no longer than the call.
void append_to_file(const std::string& path, std::string_view bytes);

/// Writes at `offset` and drops what follows, which works on a full disk if the file gets no
/// longer.
void replace_end_of_file(const std::string& path, std::size_t offset, std::string_view bytes);

}  // namespace tbda::format
