#include "runtime/engine/shadow.h"

#include <utility>
#include <vector>

namespace tbda::engine {

Shadow::Directory& Shadow::directory(Word number) {
  if (!directories_.contains(number)) directories_.emplace(number, std::make_unique<Directory>());
  return *directories_[number];
}

void Shadow::forget(Word address, Word size) {
  for_each_used_page(address, size, [&](Word start, Word bytes) {
    for_each_word(start, bytes, [&](WordHistory& word, Word, unsigned begin, unsigned end) {
      if (end - begin == WordHistory::size) return word.reset(pool_);
      for (Cell& cell : word.cells(begin, end, pool_)) cell.release(pool_);
    });
    if (bytes == page_size) pool_.release(std::exchange(page_slot(start), nullptr), sizeof(Page));
  });
}

void Shadow::move(Word from, Word to, Word size) {
  if (from == to) return;
  struct Piece {
    Word address;
    Word size;
    Cell cell;
  };
  std::vector<Piece> pieces;
  for_each_used_word(from, size, [&](WordHistory& word, Word start, unsigned begin, unsigned end) {
    for (Word address = start + begin; Cell & cell : word.cells(begin, end, pool_)) {
      const Word part = Word{1} << word.part_shift();
      if (cell.writer || !cell.readers.stamps().empty()) {
        pieces.push_back({address - from + to, part, std::exchange(cell, {})});
      }
      address += part;
    }
  });
  forget(from, size);
  forget(to, size);
  for (Piece& piece : pieces) {
    for_each_word(piece.address, piece.size,
                  [&](WordHistory& word, Word, unsigned begin, unsigned end) {
                    for (Cell& cell : word.cells(begin, end, pool_)) cell = piece.cell.clone(pool_);
                  });
    piece.cell.release(pool_);
  }
}

}  // namespace tbda::engine
