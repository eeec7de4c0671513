// Where in its object a pointer may lead, after Wilson and Lam's location sets (PLDI 1995).
// `&cells[i].mass` is 16 plus any multiple of 24.
#pragma once

#include <compare>
#include <cstdint>
#include <numeric>

namespace tbda::link {

struct Offsets {
  std::int64_t first = 0;
  std::int64_t stride = 0;  // 0 if there is only the first
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Offsets&) const = default;
};

inline constexpr Offsets anywhere{0, 1};

inline Offsets operator+(const Offsets& a, const Offsets& b) {
  Offsets sum{0, std::gcd(a.stride, b.stride)};
  if (__builtin_add_overflow(a.first, b.first, &sum.first) || sum.first == INT64_MIN)
    return anywhere;
  if (sum.stride != 0) sum.first %= sum.stride;
  if (sum.first < 0) sum.first += sum.stride;
  return sum;
}

struct ByteSpan {
  Offsets start = {};
  std::int64_t size = 0;  // 0 for all that follow
  // NOLINTNEXTLINE(modernize-use-nullptr): as above
  auto operator<=>(const ByteSpan&) const = default;

  /// Whether the other may start within it.
  bool holds_start_of(const ByteSpan& other) const {
    const Offsets ahead = other.start + Offsets{-start.first, start.stride};
    return ahead.first >= 0 && (size == 0 || ahead.first < size);
  }

  bool meets(const ByteSpan& other) const {
    return holds_start_of(other) || other.holds_start_of(*this);
  }
};

}  // namespace tbda::link
