// When an access ran and which site ran it, in one word.
#pragma once

#include <compare>
#include <cstdint>

#include "runtime/format/record.h"

namespace tbda::engine {

using abi::Word;
using format::Index;
using format::none;

/// A stretch of consecutive iterations of one loop invocation. Later segments have larger numbers.
using SegmentId = std::uint32_t;

inline constexpr unsigned offset_bits = 12;
inline constexpr unsigned segment_bits = 29;
inline constexpr unsigned time_bits = segment_bits + offset_bits;
inline constexpr unsigned site_bits = 22;

inline constexpr std::uint32_t segment_length = 1U << offset_bits;

/// An iteration of a loop, and through its segment one of every loop around it.
struct Time {
  Word bits = 0;

  static Time at(SegmentId segment, std::uint32_t offset = 0) {
    return {Word{segment} << offset_bits | offset};
  }
  SegmentId segment() const { return bits >> offset_bits; }
  std::uint32_t offset() const { return bits % segment_length; }

  bool operator==(const Time&) const = default;
};

/// One execution of a reference: no two share a stamp. Zero stands for no access. The iterations of
/// a segment give a site consecutive stamps, and the top bit is free for whoever stores one.
struct Stamp {
  Word bits = 0;

  static Stamp of(Index site, Time time) { return {Word{site} << time_bits | time.bits}; }
  Index site() const { return bits >> time_bits; }
  Time time() const { return {bits % (Word{1} << time_bits)}; }
  explicit operator bool() const { return bits != 0; }

  auto operator<=>(const Stamp&) const = default;
};

inline constexpr Word stamp_tag = Word{1} << (time_bits + site_bits);
static_assert(stamp_tag == Word{1} << 63);

}  // namespace tbda::engine
