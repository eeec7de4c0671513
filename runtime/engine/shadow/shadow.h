// The history of every byte of the program's memory.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

#include "runtime/engine/shadow/cell.h"
#include "runtime/engine/shadow/page.h"
#include "runtime/engine/shadow/pool.h"
#include "runtime/engine/shadow/prefetch.h"

namespace tbda::engine {

class Shadow {
 public:
  /// For lists of readers and shared reads.
  ListPool& pool() { return lists_; }
  std::size_t used_bytes() const { return pages_.used_bytes() + lists_.used_bytes(); }
  /// For any thread.
  void prefault() {
    pages_.prefault();
    lists_.prefault();
  }

  /// Empty where nothing has been accessed.
  Page& page(Word address) {
    const Word number = address / directory_size;
    RecentDirectory& recent = recent_[number % recent_.size()];
    if (recent.number != number) [[unlikely]] {
      recent = {number, &directory(number)};
    }
    return recent.directory->pages[address % directory_size / Page::size];
  }

  /// The cell for exactly these bytes, if there is one.
  Cell* find(Word address, const Shape& shape) {
    const Page found = page(address);
    if (!found || (address & shape.misalignment) != 0) return nullptr;
    Cell& cell = found.slot(address);
    return cell.code() == shape.code ? &cell : nullptr;
  }

  /// The same, but it splits and joins cells where that loses nothing. Others may move.
  Cell* fit(Word address, const Shape& shape) {
    Cell* cell = find(address, shape);
    return cell != nullptr ? cell : reshape(address, shape);
  }

  // For these two, any number will do.

  /// Empty unless it is quickly found.
  Page recent_page(Word address) const {
    const Word number = address / directory_size;
    const RecentDirectory& recent = recent_[number % recent_.size()];
    return recent.number == number ? recent.directory->pages[address % directory_size / Page::size]
                                   : Page();
  }
  /// Returns the slot that it fetches, if any.
  const Cell* prefetch(Word address) const {
    const Page found = recent_page(address);
    if (!found) return nullptr;
    fetch_line(&found.slot(address));
    return &found.slot(address);
  }

  /// Calls `visit(cell, address)` for cells that make up exactly these bytes.
  template <class Visit>
  void for_each_cell(Word address, Word size, Visit visit) {
    for (const Word end = address + size; address < end;) {
      const Word stop = address + std::min(end - address, Page::size - address % Page::size);
      const Page cells = page_cut_at(address, stop);
      while (address < stop) {
        Cell& cell = cells.slot(address);
        const Word ahead = address + lists_ahead * cell.size();
        if (ahead < stop) cells.slot(ahead).readers.prefetch();
        visit(cell, address);
        address += cell.size();
      }
    }
  }

  /// Calls `visit(address, size)` for the part of these bytes in each page that is not empty.
  template <class Visit>
  void for_each_used_page(Word address, Word size, Visit visit) {
    while (size > 0) {
      const bool is_known = size < Page::size || directories_.contains(address / directory_size);
      const Word unit = is_known ? Page::size : directory_size;
      const Word bytes = std::min(size, unit - address % unit);
      if (is_known && page(address)) visit(address, bytes);
      address += bytes;
      size -= bytes;
    }
  }

  /// Calls `visit` with the address and the slots of each page.
  template <class Visit>
  void for_each_page(Visit visit) {
    for (const auto& [number, directory] : directories_) {
      for (Word index = directory->used_begin; index < directory->used_end; ++index) {
        if (const Page cells = directory->pages[index])
          visit(number * directory_size + index * Page::size, cells.slots());
      }
    }
  }

  void forget(Word address, Word size);
  void forget_all();
  /// Leaves the old bytes without history. The two stretches may overlap.
  void move(Word from, Word to, Word size);

 private:
  static constexpr Word lists_ahead = 8;
  static constexpr Word directory_size = Page::size << 14;

  struct Directory {
    std::array<Page, directory_size / Page::size> pages;
    // The others are empty.
    Word used_begin = directory_size / Page::size;
    Word used_end = 0;
  };

  struct RecentDirectory {
    Word number = ~Word{0};
    Directory* directory = nullptr;
  };

  Directory& directory(Word number);
  Page page_cut_at(Word begin, Word end);
  Cell* reshape(Word address, Shape shape);

  std::array<RecentDirectory, 1024> recent_;
  Pool pages_;
  ListPool lists_;
  std::unordered_map<Word, std::unique_ptr<Directory>> directories_;
};

}  // namespace tbda::engine
