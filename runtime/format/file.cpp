// The runtime calls these functions from signal handlers, so they keep clear of everything in the C
// library that allocates or locks.
#include "runtime/format/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/format/codec.h"

namespace tbda::format {
namespace {

constexpr mode_t read_write = 0666;

[[noreturn]] void fail_to_read(const std::string& path, int cause = errno) {
  throw FileError("cannot read " + path + ": " + strerrordesc_np(cause) +
                      (cause == EACCES ? "; check its permissions" : "; check the name"),
                  cause);
}

[[noreturn]] void fail_to_write(const std::string& path, int cause = errno) {
  const bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw FileError("cannot write " + path + ": " + strerrordesc_np(cause) +
                      (is_full ? "; make room, or choose another place" : "; choose another place"),
                  cause);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

template <class Change>
void change_file(const std::string& path, int flags, const Change& change) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, read_write);
  if (descriptor < 0) fail_to_write(path);
  const int cause = change(descriptor) ? 0 : errno;
  close(descriptor);
  if (cause != 0) fail_to_write(path, cause);
}

std::string without_links(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path;
}

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read(path_);
}

InputFile::~InputFile() { close(descriptor_); }

std::string InputFile::read(std::size_t size) {
  constexpr std::size_t step = std::size_t{1} << 16;
  std::string bytes;
  for (ssize_t got = 1; got > 0 && bytes.size() < size;) {
    const std::size_t done = bytes.size();
    bytes.resize(done + std::min(step, size - done));
    got = TEMP_FAILURE_RETRY(::read(descriptor_, &bytes[done], bytes.size() - done));
    if (got < 0) fail_to_read(path_);
    bytes.resize(done + got);
  }
  return bytes;
}

std::optional<std::string> InputFile::tail(std::size_t size) const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode) ||
      std::cmp_less(status.st_size, size)) {
    return std::nullopt;
  }
  std::string bytes(size, '\0');
  if (pread(descriptor_, bytes.data(), size, status.st_size - size) < 0) fail_to_read(path_);
  return bytes;
}

bool is_stream(const std::string& path) {
  struct stat status {};
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/") ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(without_links(path_)) {
  struct stat existing {};
  if (stat(path_.c_str(), &existing) == 0 && S_ISDIR(existing.st_mode))
    fail_to_write(path_, EISDIR);
  if (path_.empty() || is_stream(path_)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    const std::string stem =
        target_.substr(0, target_.rfind('/') + 1) + ".tbda-draft." + std::to_string(getpid()) + ".";
    unsigned attempt = 0;
    do {
      draft_ = stem + std::to_string(attempt++);
      descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, read_write);
    } while (descriptor_ < 0 && errno == EEXIST);
  }
  if (descriptor_ < 0) fail_to_write(path_);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail_to_write(path_);
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail_to_write(path_);
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write(path_);
  draft_.clear();
}

std::string read_file(const std::string& path) { return InputFile(path).read(); }

Profile read_profile(const std::string& path) {
  return naming(path, [&] {
    InputFile file(path);
    return read_rest_of_profile(file, "");
  });
}

// A bad file may be huge or endless, so more is read only while all so far is a profile's start.
Profile read_rest_of_profile(InputFile& file, std::string bytes) {
  bytes += file.read(header_size - std::min(header_size, bytes.size()));
  std::string_view start = bytes;
  take_header(start, Content::profile);
  for (std::size_t step = std::size_t{1} << 20;; step *= 4) {
    const std::size_t wanted = bytes.size() + step;
    bytes += file.read(step);
    try {
      Profile profile = decode_profile(bytes);
      if (!file.read(1).empty()) throw Overlong();
      return profile;
    } catch (const Truncated&) {
      if (bytes.size() < wanted) throw;
    }
  }
}

bool holds(const std::string& path, Content content) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         InputFile(path).read(signature_size) == header(content).substr(0, signature_size);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void append_to_file(const std::string& path, std::string_view bytes) {
  change_file(path, O_CREAT | O_APPEND, [&](int file) { return write_all(file, bytes); });
}

void replace_end_of_file(const std::string& path, std::size_t offset, std::string_view bytes) {
  change_file(path, 0, [&](int file) {
    return lseek(file, offset, SEEK_SET) >= 0 && write_all(file, bytes) &&
           ftruncate(file, offset + bytes.size()) == 0;
  });
}

}  // namespace tbda::format
