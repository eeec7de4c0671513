#include "runtime/format/header.h"

#include <endian.h>

#include <array>
#include <cstring>

#include "runtime/format/error.h"

namespace tbda::format {
namespace {

struct Kind {
  std::string_view signature;
  std::uint32_t version;
  std::string_view noun;
  std::string_view origin;
  std::string_view use;  // advice for someone who gave it in place of another kind
};

constexpr std::array<Kind, 3> kinds{{
    {"TBDANOTE", 1, "notes section", "'tbda cc' builds a program that has one",
     "run the program with 'tbda run'"},
    {"TBDAPROF", 1, "profile", "'tbda run -o PROFILE -- PROGRAM' writes one",
     "read it with 'tbda report'"},
    {"TBDATRAC", 1, "trace", "'tbda run --trace TRACE -- PROGRAM' writes one",
     "make a profile of it with 'tbda analyze'"},
}};

const Kind& kind_of(Content content) { return kinds.at(static_cast<std::size_t>(content)); }

[[noreturn]] void refuse(std::string_view bytes, const Kind& expected) {
  const std::string noun(expected.noun);
  const std::string origin(expected.origin);
  if (bytes.empty()) throw Error("is empty, not a " + noun + "; " + origin);
  if (expected.signature.starts_with(bytes.substr(0, expected.signature.size()))) throw Truncated();
  for (const Kind& other : kinds) {
    if (bytes.starts_with(other.signature)) {
      throw Error("is a " + std::string(other.noun) + ", not a " + noun + "; " +
                  std::string(other.use));
    }
  }
  throw Error("is not a TBDA " + noun + "; " + origin);
}

}  // namespace

std::string header(Content content) {
  const Kind& kind = kind_of(content);
  const std::uint32_t version = htole32(kind.version);
  return std::string(kind.signature)
      .append(reinterpret_cast<const char*>(&version), sizeof version);
}

std::uint32_t take_header(std::string_view& bytes, Content expected) {
  const Kind& kind = kind_of(expected);
  if (bytes.size() < header_size || !bytes.starts_with(kind.signature)) refuse(bytes, kind);

  std::uint32_t version = 0;
  std::memcpy(&version, bytes.data() + kind.signature.size(), sizeof version);
  version = le32toh(version);
  if (version == 0) throw Damaged("format version 0");
  if (version > kind.version) {
    throw Error("has format version " + std::to_string(version) + ", and this TBDA reads up to " +
                std::to_string(kind.version) + "; use a newer TBDA");
  }
  bytes.remove_prefix(header_size);
  return version;
}

}  // namespace tbda::format
