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

/// An access, or one of the `ReadLists`.
struct Stamp {
  static constexpr std::uint32_t list_bit = 1U << 31;

  Time time = 0;
  std::uint32_t who = 0;  // the thread in the low byte, and the site above it

  static Stamp of_list(Time time, std::uint32_t number) { return {time, list_bit | number}; }
  bool is_list() const { return (who & list_bit) != 0; }
  std::uint32_t list() const { return who & ~list_bit; }

  unsigned thread() const { return who & 0xff; }
  /// A list is of no one thread.
  bool is_of(unsigned number) const { return (who & (list_bit | 0xff)) == number; }
  /// A list has site 0, which is a read with no protection.
  std::uint32_t site() const { return is_list() ? 0 : who >> 8; }
  bool operator==(const Stamp&) const = default;
};

struct Cell {
  Stamp write;
  Stamp first_read;  // or a list, or a write that a protected one has replaced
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

    Word cell_size() const { return Word{1} << shift; }
    Cell& at(Word address) const { return cells[address % size >> shift]; }
  };

  /// If the access is whole cells of one page that was used lately, that page. Otherwise null.
  const Page* cached_page(Word address, Word size) const {
    const Page& page = cache_[slot_of(address)];
    const bool fits = page.number == (address + size - 1) / Page::size && size - 1 < Page::size &&
                      ((address | size) & (page.cell_size() - 1)) == 0;
    return fits ? &page : nullptr;
  }

  /// The page of these bytes, with cells that start and end with them.
  const Page& page_for(Word address, Word size);

  /// Calls `visit(cell, address)`.
  template <class Visit>
  void for_each_cell(Word address, Word size, Visit visit) {
    for (const Word end = address + size; address < end;) {
      const Word stop = std::min(end, (address / Page::size + 1) * Page::size);
      const Page page = page_for(address, stop - address);
      for (; address < stop; address += page.cell_size()) visit(page.at(address), address);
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
