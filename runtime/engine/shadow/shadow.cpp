#include "runtime/engine/shadow/shadow.h"

#include <utility>
#include <vector>

namespace tbda::engine {

Shadow::Directory& Shadow::directory(Word number) {
  if (!directories_.contains(number)) directories_.emplace(number, std::make_unique<Directory>());
  return *directories_[number];
}

Page Shadow::page_cut_at(Word begin, Word end) {
  Page& cells = page(begin);
  if (!cells) {
    cells = Page(std::countr_zero(begin | end | widest_cell), pages_);
    Directory& own = directory(begin / directory_size);
    const Word index = begin % directory_size / Page::size;
    own.used_begin = std::min(own.used_begin, index);
    own.used_end = std::max(own.used_end, index + 1);
  }
  cells.cut(begin, pages_, lists_);
  cells.cut(end, pages_, lists_);
  return cells;
}

Cell* Shadow::reshape(Word address, Shape shape) {
  if (!shape.fits(address)) return nullptr;
  const Page cells = page_cut_at(address, address + shape.misalignment + 1);
  return cells.try_join(address, shape) ? &cells.slot(address) : nullptr;
}

void Shadow::forget(Word address, Word size) {
  for_each_used_page(address, size, [&](Word start, Word bytes) {
    for_each_cell(start, bytes, [&](Cell& cell, Word) { cell.clear(lists_); });
    if (bytes == Page::size) page(start).release(pages_);
  });
}

void Shadow::forget_all() {
  for_each_page([&](Word address, std::span<Cell> cells) {
    for (Cell& cell : cells) cell.clear(lists_);
    page(address).release(pages_);
  });
}

void Shadow::move(Word from, Word to, Word size) {
  if (from == to) return;
  std::vector<std::pair<Word, Cell>> pieces;
  for_each_used_page(from, size, [&](Word start, Word bytes) {
    for_each_cell(start, bytes, [&](Cell& cell, Word address) {
      if (!cell.has_history()) return;
      cell.readers.unshare(address, lists_);
      pieces.emplace_back(address - from + to, cell);
      cell.readers = {};
    });
  });
  forget(from, size);
  forget(to, size);
  for (auto& piece : pieces) {
    Cell& moved = piece.second;
    fit(piece.first, Shape(moved.size()));
    for_each_cell(piece.first, moved.size(), [&](Cell& cell, Word) {
      cell.set_writer(moved.writer());
      cell.readers = moved.readers.clone(lists_);
    });
    moved.clear(lists_);
  }
}

}  // namespace tbda::engine
