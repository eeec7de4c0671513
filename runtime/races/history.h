// The few earlier accesses of each byte that a later one is compared with.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "runtime/abi/event.h"
#include "runtime/races/time_set.h"

namespace tbda::races {

using abi::Word;

struct Stamp {
  Time time = 0;
  std::uint32_t who = 0;  // the thread in the low byte, and the site above it

  unsigned thread() const { return who & 0xff; }
  std::uint32_t site() const { return who >> 8; }
  bool operator==(const Stamp&) const = default;
};

struct Cell {
  Stamp write;
  Stamp first_read;  // or a write that a protected one has replaced
  Stamp last_read;
};

class History {
 public:
  /// The cells of one page, each for 1, 2, 4 or 8 bytes. They only ever get narrower.
  struct Page {
    static constexpr Word size = 4096;

    Word number = ~Word{0};
    unsigned shift = 0;
    Cell* cells = nullptr;

    Cell& at(Word address) const { return cells[address % size >> shift]; }
  };

  /// If the access is exactly one cell of a page that was used lately, that cell. Otherwise null.
  Cell* cached_cell(Word address, Word size) const {
    const Page& page = cache_[slot_of(address)];
    const bool fits = page.number == address / Page::size && size == Word{1} << page.shift &&
                      (address & (size - 1)) == 0;
    return fits ? &page.at(address) : nullptr;
  }

  /// The page of these bytes, with cells that start and end with them.
  const Page& page_for(Word address, Word size);

  /// Calls `visit(cell, address)`.
  template <class Visit>
  void for_each_cell(Word address, Word size, Visit visit) {
    for (const Word end = address + size; address < end;) {
      const Word stop = std::min(end, (address / Page::size + 1) * Page::size);
      const Page page = page_for(address, stop - address);
      for (; address < stop; address += Word{1} << page.shift) visit(page.at(address), address);
    }
  }

  void forget(Word address, Word size);
  void forget_all();

 private:
  static std::size_t slot_of(Word address) { return address / Page::size % cached_pages; }

  static constexpr std::size_t cached_pages = 4096;

  std::unordered_map<Word, std::vector<Cell>> pages_;
  std::vector<Page> cache_{cached_pages};
};

}  // namespace tbda::races
