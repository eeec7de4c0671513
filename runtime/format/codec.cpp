#include "runtime/format/codec.h"

#include <sys/stat.h>

#define MSGPACK_NO_BOOST
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <msgpack.hpp>
#include <type_traits>

#include "runtime/format/compression.h"
#include "runtime/format/error.h"
#include "runtime/format/file.h"
#include "runtime/format/header.h"
#include "runtime/format/nest.h"
#include "runtime/format/validate.h"

// A record is the array of its stored members, and an enumeration is its number.
namespace msgpack {
MSGPACK_API_VERSION_NAMESPACE(MSGPACK_DEFAULT_API_NS) {
  namespace adaptor {

  template <tbda::format::Record T>
  struct pack<T> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, const T& record) const {
      return out.pack(record.stored());
    }
  };

  template <tbda::format::Record T>
  struct convert<T> {
    const msgpack::object& operator()(const msgpack::object& in, T& record) const {
      auto members = record.stored();
      in.convert(members);
      return in;
    }
  };

  template <class T>
  struct pack<T, std::enable_if_t<std::is_enum_v<T>>> {
    template <class Stream>
    packer<Stream>& operator()(packer<Stream>& out, T value) const {
      return out.pack(static_cast<unsigned>(value));
    }
  };

  template <class T>
  struct convert<T, std::enable_if_t<std::is_enum_v<T>>> {
    const msgpack::object& operator()(const msgpack::object& in, T& value) const {
      const auto number = in.as<unsigned>();
      if (number > static_cast<unsigned>(T::last)) throw type_error();
      value = static_cast<T>(number);
      return in;
    }
  };

  }  // namespace adaptor
}
}  // namespace msgpack

namespace tbda::format {
namespace {

template <Record T>
msgpack::sbuffer packed(const T& record) {
  msgpack::sbuffer buffer;
  msgpack::pack(buffer, record);
  return buffer;
}

template <Record T>
std::string encode(const T& record, Content content) {
  const msgpack::sbuffer buffer = packed(record);
  return header(content) + compress({buffer.data(), buffer.size()});
}

template <Record T>
T unpacked(std::string_view body, std::size_t max_depth) {
  // No array or string is longer than the bytes that hold it.
  const msgpack::unpack_limit limit(body.size(), 0, body.size(), 0, 0, max_depth);
  // Blocks of this size go back to the system. Small ones would stay with the runtime's arena.
  msgpack::zone zone(std::size_t{2} << 20);
  T record;
  try {
    msgpack::unpack(zone, body.data(), body.size(), nullptr, nullptr, limit).convert(record);
  } catch (const msgpack::unpack_error& error) {
    throw Damaged(error.what());
  } catch (const msgpack::type_error&) {
    throw Damaged("a value of the wrong type");
  }
  return record;
}

template <Record T>
T take(std::string_view& bytes, Content content) {
  take_header(bytes, content);
  // Real content shrinks some tens of times. The bound keeps a small file from filling the memory.
  constexpr std::size_t max_ratio = 2000;
  constexpr std::size_t always_allowed = std::size_t{1} << 20;
  const std::string body = take_decompressed(bytes, always_allowed + bytes.size() * max_ratio);
  constexpr std::size_t max_depth = 64;
  T record = unpacked<T>(body, max_depth);
  validate(record);
  return record;
}

}  // namespace

std::string encode_unit(const Unit& unit) { return encode(unit, Content::notes); }

std::string encode_profile(const Profile& profile) { return encode(profile, Content::profile); }

Unit decode_unit(std::string_view& bytes) { return take<Unit>(bytes, Content::notes); }

Profile decode_profile(std::string_view bytes) {
  auto profile = take<Profile>(bytes, Content::profile);
  if (!bytes.empty()) throw Overlong();
  return profile;
}

std::uint64_t identity_of(Function function) {
  function.identity = 0;
  for (SourceFile& file : function.files) file.name.clear();
  const msgpack::sbuffer buffer = packed(function);
  return XXH64(buffer.data(), buffer.size(), 0);
}

std::optional<std::string> text_of_file(const std::string& path) {
  struct stat status {};
  // Reading a pipe would take the text away from the compiler.
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  constexpr off_t largest_source = off_t{1} << 28;
  if (status.st_size > largest_source) return std::nullopt;
  try {
    return read_file(path);
  } catch (const FileError&) {
    return std::nullopt;
  }
}

std::uint64_t checksum_of_file(const std::string& path) {
  const std::optional<std::string> text = text_of_file(path);
  return text ? XXH64(text->data(), text->size(), 0) : 0;
}

namespace nest {

constexpr std::size_t max_depth = 1000;

std::string encode(const Request& request) {
  const msgpack::sbuffer buffer = packed(request);
  return {buffer.data(), buffer.size()};
}

std::string encode(const Plan& plan) {
  const msgpack::sbuffer buffer = packed(plan);
  return {buffer.data(), buffer.size()};
}

Request decode_request(std::string_view bytes) { return unpacked<Request>(bytes, max_depth); }
Plan decode_plan(std::string_view bytes) { return unpacked<Plan>(bytes, max_depth); }

}  // namespace nest
}  // namespace tbda::format
