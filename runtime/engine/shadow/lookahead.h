// Brings the history of coming accesses into the cache while earlier ones are counted.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/engine/shadow/shadow.h"
#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

/// It takes every word of the records for an address, since to decode them would cost more than
/// to try a head in vain. A word that has lately come is left out, and so are nearly all heads.
/// A record leaves out the addresses that follow from others, so it fetches some neighbours too.
class Lookahead {
 public:
  Lookahead(const Shadow& shadow, const Timeline& timeline)
      : shadow_(shadow), timeline_(timeline) {}

  /// For new records.
  void restart(const Word* word) { next_ = word; }

  /// For before the words from there are analysed. Returns up to where they have been fetched.
  const Word* pass(const Word* word, const Word* end) {
    if (shadow_.used_bytes() <= cached_bytes) return end;
    next_ = std::max(next_, word);
    while (next_ - word < 3 * words_in_step) {
      if (end - next_ < words_in_step) return end;
      step();
    }
    return next_ - 2 * words_in_step;
  }

 private:
  static constexpr std::size_t cached_bytes = 1 << 20;
  static constexpr std::ptrdiff_t words_in_step = 32;

  /// Fetches the cells of a few words, and what those of the previous step point to.
  void step();

  const Shadow& shadow_;
  const Timeline& timeline_;
  const Word* next_ = nullptr;
  std::array<std::uint32_t, 512> recent_{};
  std::array<Word, words_in_step> addresses_{};
  std::array<Page, words_in_step> pages_{};  // perhaps stale, but a pool's memory stays mapped
  std::size_t count_ = 0;
};

}  // namespace tbda::engine
