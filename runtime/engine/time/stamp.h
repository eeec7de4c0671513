// When an access ran and which site ran it, in one word.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "runtime/format/record.h"

namespace tbda::engine {

using abi::Word;
using format::Index;
using format::none;

/// A stretch of consecutive iterations of one loop invocation. Later segments have larger numbers.
using SegmentId = std::uint32_t;

inline constexpr unsigned offset_bits = 12;
inline constexpr unsigned segment_bits = 28;
inline constexpr unsigned time_bits = segment_bits + offset_bits;
inline constexpr unsigned site_bits = 22;
inline constexpr unsigned stamp_bits = site_bits + time_bits;

inline constexpr Word time_mask = (Word{1} << time_bits) - 1;
inline constexpr std::uint32_t segment_length = 1U << offset_bits;

/// An iteration of a loop, and through its segment one of every loop around it.
struct Time {
  Word bits = 0;

  static Time at(SegmentId segment, std::uint32_t offset = 0) {
    return {Word{segment} << offset_bits | offset};
  }
  SegmentId segment() const { return bits >> offset_bits; }
  std::uint32_t offset() const { return bits % segment_length; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Time&) const = default;
};

inline constexpr Time end_of_time{time_mask + 1};

inline std::string to_string(Time time) {
  return std::to_string(time.segment()) + "." + std::to_string(time.offset());
}

/// One execution of a reference: no two share a stamp. Zero stands for no access. The iterations of
/// a segment give a site consecutive stamps, and two top bits are free for whoever stores one.
struct Stamp {
  Word bits = 0;

  static Stamp of(Index site, Time time) { return {Word{site} << time_bits | time.bits}; }
  Index site() const { return bits >> time_bits; }
  Time time() const { return {bits & time_mask}; }
  explicit operator bool() const { return bits != 0; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Stamp&) const = default;
};

inline constexpr Word stamp_mask = (Word{1} << stamp_bits) - 1;
static_assert(stamp_bits == 62);

/// Whether two stamps or times differ in nothing but their offsets.
inline bool share_segment(Word first, Word second) { return (first ^ second) < segment_length; }

/// So many stamps, from `first` on.
struct StampRange {
  Word first = 0;
  Word size = 0;

  static StampRange of_site(Index site) { return {Stamp::of(site, {}).bits, end_of_time.bits}; }
  bool holds(Stamp stamp) const { return stamp.bits - first < size; }
  StampRange hull_with(StampRange other) const {
    const Word least = std::min(first, other.first);
    return {least, std::max(first + size, other.first + other.size) - least};
  }
};

/// Evenly spaced stamps of one site in one segment.
struct StampRun {
  Stamp first;
  std::int64_t slope = 0;

  Stamp at(std::int64_t index) const { return {first.bits + slope * index}; }
  StampRun from(std::int64_t index) const { return {at(index), slope}; }

  /// How many the segment has room for.
  std::uint32_t longest() const {
    if (slope == 0) return segment_length;
    const std::uint32_t offset = first.time().offset();
    const std::uint32_t room = slope > 0 ? segment_length - 1 - offset : offset;
    return room / static_cast<std::uint32_t>(std::abs(slope)) + 1;
  }
};

}  // namespace tbda::engine
