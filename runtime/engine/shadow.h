// The history of every byte of the program's memory.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

#include "runtime/engine/cell.h"
#include "runtime/engine/pool.h"

namespace tbda::engine {

class Shadow {
 public:
  Pool& pool() { return pool_; }

  WordHistory& word(Word address) {
    Page*& page = page_slot(address);
    if (page == nullptr) page = new (pool_.allocate(sizeof(Page))) Page{};
    return (*page)[address % page_size / WordHistory::size];
  }

  /// Calls `visit(word, address, begin, end)` for each word that holds some of the bytes, with the
  /// offsets that they take in it.
  template <class Visit>
  void for_each_word(Word address, Word size, Visit visit) {
    for (const Word end = address + size; address < end;) {
      const Word start = address - address % WordHistory::size;
      const Word stop = std::min(end, start + WordHistory::size);
      visit(word(address), start, address - start, stop - start);
      address = stop;
    }
  }

  /// The same, but it may skip words that have no history.
  template <class Visit>
  void for_each_used_word(Word address, Word size, Visit visit) {
    for_each_used_page(address, size,
                       [&](Word start, Word bytes) { for_each_word(start, bytes, visit); });
  }

  /// Calls `visit` with a reference to each stamp, zero ones too.
  template <class Visit>
  void for_each_stamp(Visit visit) {
    for (const auto& [number, directory] : directories_) {
      for (Page* page : *directory) {
        if (page == nullptr) continue;
        for (WordHistory& word : *page) {
          for (Cell& cell : word.cells()) {
            visit(cell.writer);
            std::ranges::for_each(cell.readers.stamps(), visit);
          }
        }
      }
    }
  }

  void forget(Word address, Word size);
  /// Leaves the old bytes without history. The two stretches may overlap.
  void move(Word from, Word to, Word size);

 private:
  static constexpr Word page_size = 4096;
  static constexpr Word directory_size = page_size << 14;

  using Page = std::array<WordHistory, page_size / WordHistory::size>;
  using Directory = std::array<Page*, directory_size / page_size>;

  struct RecentDirectory {
    Word number = ~Word{0};
    Directory* directory = nullptr;
  };

  Page*& page_slot(Word address) {
    const Word number = address / directory_size;
    RecentDirectory& recent = recent_[number % recent_.size()];
    if (recent.number != number) recent = {number, &directory(number)};
    return (*recent.directory)[address % directory_size / page_size];
  }

  Directory& directory(Word number);

  template <class Visit>
  void for_each_used_page(Word address, Word size, Visit visit) {
    while (size > 0) {
      const bool is_known = size < page_size || directories_.contains(address / directory_size);
      const Word unit = is_known ? page_size : directory_size;
      const Word bytes = std::min(size, unit - address % unit);
      if (is_known && page_slot(address) != nullptr) visit(address, bytes);
      address += bytes;
      size -= bytes;
    }
  }

  Pool pool_;
  std::array<RecentDirectory, 256> recent_;
  std::unordered_map<Word, std::unique_ptr<Directory>> directories_;
};

}  // namespace tbda::engine
