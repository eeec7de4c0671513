// Brings the history of coming accesses into the cache while earlier ones are counted.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "runtime/engine/shadow.h"

namespace tbda::engine {

/// It does not decode records, which would double the mispredicted branches: any large word passes
/// for an address.
class Lookahead {
 public:
  static constexpr std::ptrdiff_t words = 48;

  explicit Lookahead(const Shadow& shadow) : shadow_(shadow) {}

  /// Fetches the cells of these words, and the readers in the cells of the previous ones.
  void fetch(std::span<const Word, words> coming);

 private:
  const Shadow& shadow_;
  std::array<const Cell*, words> cells_{};  // perhaps stale, but a pool's memory stays mapped
  std::size_t cell_count_ = 0;
};

}  // namespace tbda::engine
