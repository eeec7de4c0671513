// Brings the history of coming accesses into the cache while earlier ones are counted.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "runtime/engine/shadow/shadow.h"

namespace tbda::engine {

/// It does not decode records, which would double the mispredicted branches: any large word passes
/// for an address.
class Lookahead {
 public:
  static constexpr std::ptrdiff_t words = 48;
  static constexpr std::ptrdiff_t reach = 3 * words;

  explicit Lookahead(const Shadow& shadow) : shadow_(shadow) {}

  /// In whole steps, so it returns where it stopped.
  const Word* fetch(const Word* begin, const Word* end) {
    for (; end - begin >= words; begin += words) step(std::span<const Word, words>(begin, words));
    return begin;
  }

 private:
  /// Fetches the cells of these words, and the readers in the cells of the previous ones.
  void step(std::span<const Word, words> coming);

  const Shadow& shadow_;
  std::array<const Cell*, words> cells_{};  // perhaps stale, but a pool's memory stays mapped
  std::size_t cell_count_ = 0;
};

}  // namespace tbda::engine
