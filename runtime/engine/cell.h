// The history of a word, or of a part of one that is always accessed whole.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "runtime/engine/pool.h"
#include "runtime/engine/stamp.h"

namespace tbda::engine {

/// The reads since the last write, oldest first. One is held in place, and more in a block of the
/// pool, which the owner must `release`.
class Readers {
 public:
  std::span<Stamp> stamps() {
    if (has_block()) return {block()->stamps(), block()->size};
    return {&word_, word_ ? 1U : 0U};
  }

  /// False if there is no room.
  bool try_add(Stamp stamp) {
    if (!word_) {
      word_ = stamp;
      return true;
    }
    if (!has_block() || block()->size == block()->capacity) return false;
    block()->stamps()[block()->size++] = stamp;
    return true;
  }

  /// Keeps the first so many.
  void truncate(std::uint32_t size) {
    if (has_block()) {
      block()->size = size;
    } else if (size == 0) {
      word_ = {};
    }
  }

  std::uint32_t capacity() const { return has_block() ? block()->capacity : 1; }

  void grow(Pool& pool) {
    const Readers grown = copy(pool, 2 * capacity() + 1);
    release(pool);
    *this = grown;
  }

  Readers clone(Pool& pool) { return has_block() ? copy(pool, capacity()) : *this; }

  void release(Pool& pool) {
    if (has_block()) pool.release(block(), bytes_for(capacity()));
    word_ = {};
  }

 private:
  struct Block {
    std::uint32_t size;
    std::uint32_t capacity;

    Stamp* stamps() { return reinterpret_cast<Stamp*>(this + 1); }
  };

  static std::size_t bytes_for(std::size_t capacity) {
    return sizeof(Block) + capacity * sizeof(Stamp);
  }

  bool has_block() const { return (word_.bits & stamp_tag) != 0; }
  Block* block() const { return std::bit_cast<Block*>(word_.bits & ~stamp_tag); }

  Readers copy(Pool& pool, std::uint32_t capacity) {
    const std::span<Stamp> held = stamps();
    auto* block = new (pool.allocate(bytes_for(capacity)))
        Block{static_cast<std::uint32_t>(held.size()), capacity};
    std::ranges::copy(held, block->stamps());
    Readers readers;
    readers.word_.bits = std::bit_cast<Word>(block) | stamp_tag;
    return readers;
  }

  Stamp word_;
};

/// All zero for bytes that nothing has touched.
struct Cell {
  Stamp writer;
  Readers readers;

  Cell clone(Pool& pool) { return {writer, readers.clone(pool)}; }
  void release(Pool& pool) {
    writer = {};
    readers.release(pool);
  }
};
static_assert(sizeof(Cell) == 16);

/// The history of an aligned word: one cell, or once it has been accessed in parts, a cell for
/// each.
class WordHistory {
 public:
  static constexpr unsigned size = 8;

  /// The logarithm of the number of bytes that each cell stands for.
  unsigned part_shift() const { return is_split() ? split_shift() : whole_shift; }
  std::span<Cell> cells() {
    return is_split() ? std::span(parts(), size >> split_shift()) : std::span(&whole_, 1);
  }

  /// The cell for exactly these bytes, if there is one.
  Cell* find(Word address, Word bytes) {
    if (!is_split()) return bytes == size && address % size == 0 ? &whole_ : nullptr;
    const unsigned shift = split_shift();
    const bool is_part = bytes == Word{1} << shift && (address & (bytes - 1)) == 0;
    return is_part ? parts() + (address % size >> shift) : nullptr;
  }

  /// The cells of the bytes from one offset up to another, after splitting as far as that needs.
  std::span<Cell> cells(unsigned begin, unsigned end, Pool& pool) {
    const unsigned needed = std::countr_zero(begin | end | size);
    if (needed < part_shift()) split(needed, pool);
    return cells().subspan(begin >> part_shift(), (end - begin) >> part_shift());
  }

  void reset(Pool& pool, Stamp writer = {}) {
    for (Cell& cell : cells()) cell.readers.release(pool);
    if (is_split()) pool.release(parts(), cells().size_bytes());
    whole_ = {writer, {}};
  }

 private:
  static constexpr unsigned whole_shift = 3;

  // A split word has the tag in place of a writer, with the address of its parts and their shift.
  bool is_split() const { return (whole_.writer.bits & stamp_tag) != 0; }
  unsigned split_shift() const { return whole_.writer.bits & 3; }
  Cell* parts() const { return std::bit_cast<Cell*>(whole_.writer.bits & ~(stamp_tag | 3)); }

  [[gnu::noinline]] void split(unsigned shift, Pool& pool) {
    const unsigned count = size >> shift;
    auto* finer = static_cast<Cell*>(pool.allocate(count * sizeof(Cell)));
    for (unsigned part = 0; part < count; ++part) {
      new (finer + part) Cell(cells()[part << shift >> part_shift()].clone(pool));
    }
    reset(pool, {stamp_tag | std::bit_cast<Word>(finer) | shift});
  }

  Cell whole_;
};

}  // namespace tbda::engine
