// Brings the history of coming accesses into the cache while earlier ones are counted.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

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

  /// Fetches for the words from there. Returns up to where they are ready to be analysed.
  const Word* pass(const Word* word, const Word* end) {
    if (shadow_.used_bytes() <= cached_bytes) return end;
    // Words get their cells in one step, and what those point to in the next.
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
  static constexpr unsigned recent_bits = 9;

  struct Fetched {
    Page page;  // perhaps stale, but a pool's memory stays mapped
    Word address;
  };

  void step();
  void fetch_histories() const;
  std::span<const Word> take_new_words();
  void fetch_cells(std::span<const Word> addresses);

  const Shadow& shadow_;
  const Timeline& timeline_;
  const Word* next_ = nullptr;
  std::array<std::uint32_t, 1 << recent_bits> recent_{};  // hashes of words
  std::array<Word, words_in_step> new_words_{};
  std::array<Fetched, words_in_step> fetched_{};
  std::size_t fetched_count_ = 0;
};

}  // namespace tbda::engine
