// The reads of a cell since its last write.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "runtime/engine/shadow/list_pool.h"
#include "runtime/engine/shadow/prefetch.h"
#include "runtime/engine/time/stamp.h"

namespace tbda::engine {

/// One site's reads of evenly spaced cells, in consecutive iterations of one segment.
struct StridedRead {
  Stamp stamp;  // at `origin`
  Word origin = 0;
  std::int64_t stride = 0;  // from one stamp's cell to the next; zero if all cells have `stamp`
  std::int64_t slope = 0;   // from one stamp to the next

  Stamp at(Word address) const {
    if (stride == 0) return stamp;
    return {stamp.bits + static_cast<std::int64_t>(address - origin) / stride * slope};
  }

  bool operator==(const StridedRead&) const = default;
};

/// Evenly spaced cells whose writers form one `StampRun`.
struct Row {
  Word first = 0;
  std::int64_t stride = 0;
  std::uint32_t cells = 0;
};

/// The readers of many cells at once, so that a sweep changes only a word in each, or none if they
/// are all in its way.
class SharedReads {
 public:
  /// The caller is its first holder.
  static SharedReads* make(std::span<const StridedRead> reads, ListPool& pool);

  std::span<StridedRead> reads() { return {reinterpret_cast<StridedRead*>(this + 1), size_}; }

  /// How many cells hold it, if they are a row from there; or else 0.
  std::uint32_t row_from(Word address, std::int64_t stride) const {
    return first_ == address && stride_ == stride && cells_ == holders_ ? cells_ : 0;
  }
  /// For the one that has given it to cells, before it lets go.
  void set_row(Row row) {
    first_ = row.first;
    stride_ = row.stride;
    cells_ = row.cells + 1 == holders_ ? row.cells : 0;
  }

  void hold(std::uint32_t cells) { holders_ += cells; }
  void drop(std::uint32_t cells, ListPool& pool) {
    holders_ -= cells;
    if (holders_ == 0) pool.release(this, bytes_for(size_));
  }

  /// True once for each visit of the whole shadow.
  bool is_new_to(std::uint32_t visit) { return std::exchange(visit_, visit) != visit; }

 private:
  explicit SharedReads(std::uint32_t size) : size_(size) {}

  static std::size_t bytes_for(std::size_t size) {
    return sizeof(SharedReads) + size * sizeof(StridedRead);
  }

  Word first_ = 0;
  std::int64_t stride_ = 0;
  std::uint32_t cells_ = 0;
  std::uint32_t holders_ = 1;
  std::uint32_t size_;
  std::uint32_t visit_ = 0;
};

/// In one word: nothing, one stamp, a list in the pool, or shared reads. The reads are ordered by
/// site, and those of a site from the oldest on. The owner must `clear` it.
class Readers {
 public:
  Readers() = default;
  explicit Readers(Stamp only) : word_(only) {}
  Readers(Stamp first, Stamp second, ListPool& pool) {
    set_short_list(new (pool.allocate(2 * sizeof(Stamp))) Stamp[]{first, second}, 2);
  }
  /// Does not become a holder by that.
  explicit Readers(SharedReads* shared) : word_{shared_tag | std::bit_cast<Word>(shared)} {}

  Word bits() const { return word_.bits; }
  bool is_empty() const { return !word_; }
  bool is_in_place() const { return word_.bits <= stamp_mask; }
  bool is_list() const { return (word_.bits & list_tag) != 0; }
  bool is_short_list() const {
    return (word_.bits >> address_bits) - (list_tag >> address_bits) < long_size;
  }
  bool is_shared() const { return word_.bits >> stamp_bits == shared_tag >> stamp_bits; }
  SharedReads* shared() const { return std::bit_cast<SharedReads*>(word_.bits & address_mask); }

  void prefetch() const {
    const Stamp* first = is_in_place() ? &word_ : list();
    fetch_line(first);
    fetch_line(first + (is_list() ? (word_.bits >> address_bits & long_size) - 1 : 0));
  }

  /// Unless they are shared.
  std::span<Stamp> stamps() {
    if (is_list()) return {list(), list_size()};
    return {&word_, word_ ? 1U : 0U};
  }

  /// For the cell at this address, shared or not. They may be put into `room`.
  std::span<const Stamp> stamps_at(Word address, std::vector<Stamp>& room);

  std::span<Stamp> short_list() { return {list(), word_.bits >> address_bits & long_size}; }

  /// For a short list.
  [[gnu::always_inline]] void insert(std::size_t place, Stamp stamp, ListPool& pool) {
    const std::span<Stamp> old = short_list();
    if (!has_room(old.size())) return insert_and_grow(place, stamp, pool);
    // Not a copy, of which the compiler would make a call: mostly very few follow the place.
    for (Stamp& later : old.subspan(place)) std::swap(stamp, later);
    list()[old.size()] = stamp;
    word_.bits += Word{1} << address_bits;
  }

  /// Gives the cell at this address stamps of its own.
  void unshare(Word address, ListPool& pool) {
    if (is_shared()) copy_shared(address, pool);
  }

  // These are not for shared reads either.

  /// Puts one stamp in the place of those from `begin` up to `end`.
  void splice(std::size_t begin, std::size_t end, Stamp stamp, ListPool& pool);
  /// Keeps the first so many, at least one.
  void truncate(std::size_t size, ListPool& pool) {
    splice(size - 1, stamps().size(), stamps()[size - 1], pool);
  }
  Readers clone(ListPool& pool);

  void clear(ListPool& pool) {
    if (is_list()) {
      release_list(pool);
    } else if (is_shared()) {
      shared()->drop(1, pool);
    }
    word_ = {};
  }

 private:
  // A list's size stands above its address. A long list's stands in the word before its stamps.
  static constexpr Word list_tag = Word{2} << stamp_bits;
  static constexpr Word shared_tag = Word{1} << stamp_bits;
  static constexpr unsigned address_bits = 54;
  static constexpr Word address_mask = (Word{1} << address_bits) - 1;
  static constexpr std::size_t long_size = 255;

  /// The room that a short list gains when it is full.
  static std::size_t growth_at(std::size_t size) {
    return std::max<std::size_t>(std::bit_floor(size) / 4, 2);
  }
  static std::size_t capacity_for(std::size_t size) {
    return size < long_size ? ((size - 1) | (growth_at(size) - 1)) + 1 : std::bit_ceil(size + 2);
  }
  static bool has_room(std::size_t size) {
    return (size & (growth_at(size) - 1)) != 0 && size + 1 < long_size;
  }
  void insert_and_grow(std::size_t place, Stamp stamp, ListPool& pool);
  void set_short_list(Stamp* list, std::size_t size) {
    word_.bits = list_tag | size << address_bits | std::bit_cast<Word>(list);
  }
  static Readers with_room_for(std::size_t size, ListPool& pool);

  Stamp* list() const { return std::bit_cast<Stamp*>(word_.bits & address_mask); }
  std::size_t list_size() const {
    const std::size_t size = word_.bits >> address_bits & long_size;
    return size < long_size ? size : list()[-1].bits;
  }
  void set_list(Stamp* list, std::size_t size);
  void release_list(ListPool& pool) const {
    const std::size_t size = list_size();
    pool.release(list() - (size < long_size ? 0 : 1), capacity_for(size) * sizeof(Stamp));
  }
  void copy_shared(Word address, ListPool& pool);

  Stamp word_;
};

}  // namespace tbda::engine
