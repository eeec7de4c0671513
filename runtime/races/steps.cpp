#include "runtime/races/steps.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/format/validate.h"

namespace tbda::races {
namespace {

constexpr unsigned head_bits = 40;

/// Sets the top bit of a word that looks like the head of a step, or of each such word in a vector.
/// Not every processor can compare words in vectors.
template <class Words>
Words step_likeness(Words words) {
  constexpr abi::Word fixed_bits = (~abi::Word{0} << head_bits | 0xff) << 1 >> 1;
  return ((words & fixed_bits) ^ abi::head(abi::Op::openmp)) - 1;
}

/// An operand may look so too.
std::size_t find_word_like_step(Records words, std::size_t at) {
  using TwoWords [[gnu::vector_size(16)]] = abi::Word;
  constexpr std::size_t block = 32;
  for (; at + block <= words.size(); at += block) {
    TwoWords likeness{};
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < block; offset += 2) {
      TwoWords two;
      std::memcpy(&two, words.data() + at + offset, sizeof two);
      likeness |= step_likeness(two);
    }
    if ((likeness[0] | likeness[1]) >> 63 != 0) break;
  }
  while (at < words.size() && step_likeness(words[at]) >> 63 == 0) ++at;
  return at;
}

Records take_front(Records& records, std::size_t size) {
  return std::exchange(records, records.subspan(size)).first(size);
}

}  // namespace

// A word is a head if none before it looks like that of a record which would reach it.
std::size_t start_of_record(Records records, std::size_t word) {
  std::size_t start = word;
  for (std::size_t back = 1; back <= std::min<std::size_t>(start, abi::max_script_operands);
       ++back) {
    const abi::Word earlier = records[start - back];
    if (earlier >> head_bits != 0 || abi::record_size(earlier) <= back) continue;
    start -= back;
    back = 0;
  }
  for (;;) {
    const std::size_t size = abi::record_size(records[start]);
    format::require(size > 0, "event");
    if (start + size > word) return start;
    start += size;
  }
}

Records take_until_step(Records& records) {
  std::size_t known_start = 0;
  for (std::size_t at = 0; (at = find_word_like_step(records, at)) < records.size(); ++at) {
    known_start += start_of_record(records.subspan(known_start), at - known_start);
    if (known_start == at) return take_front(records, at);
  }
  return take_front(records, records.size());
}

Records take_record(Records& records) {
  const std::size_t size = abi::record_size(records[0]);
  format::require(size <= records.size(), "event");
  return take_front(records, size);
}

}  // namespace tbda::races
