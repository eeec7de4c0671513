// What a chunk has read and written. Other threads commit meanwhile, so the program's memory is
// only touched with relaxed atomic accesses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tbda::speculation {

using Address = std::uintptr_t;

/// The least range of bytes that holds all that were added.
struct Hull {
  Address begin = UINTPTR_MAX;
  Address end = 0;

  void add(const Hull& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  bool overlaps(const Hull& other) const { return begin < other.end && other.begin < end; }
  bool holds(Address address) const { return begin <= address && address < end; }
};

/// Some bytes of an aligned word.
struct Word {
  static constexpr std::size_t size = sizeof(std::uint64_t);

  Address address = 0;
  std::uint64_t mask = 0;  // all ones in those bytes
  std::uint64_t bits = 0;  // zero in the others

  /// The bytes of `mask` as memory has them now.
  static Word read(Address address, std::uint64_t mask);
  void write() const;
};

/// The words written, each once with its latest bytes.
class WriteBuffer {
 public:
  void put(const Word& word);
  /// With an empty mask if it was not written.
  Word find(Address address) const;
  const std::vector<Word>& words() const { return words_; }
  void clear();

 private:
  std::size_t slot_of(Address address) const;

  std::vector<Word> words_;
  /// Open addressing: a position in `words_` plus one, or zero. A power of two, at most half full.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(256);
};

}  // namespace tbda::speculation
