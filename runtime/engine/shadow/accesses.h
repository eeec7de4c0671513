// Finds the sources of an access in the history of its bytes, and adds it to that history.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/engine/edges/pairs.h"
#include "runtime/engine/shadow/counted_reads.h"
#include "runtime/engine/shadow/shadow.h"

namespace tbda::engine {

/// Each access runs at the timeline's present.
class Accesses {
 public:
  Accesses(const Contexts& contexts, Timeline& timeline, Shadow& shadow, PairCounter& counter,
           format::Pairs pairs)
      : contexts_(contexts),
        timeline_(timeline),
        shadow_(shadow),
        counter_(counter),
        counted_reads_(timeline),
        keeps_all_(pairs == format::Pairs::all) {}

  [[gnu::always_inline]] void memory(Site& site, Word address) {
    Cell* cell = keeps_all_ ? nullptr : shadow_.fit(address, site.shape);
    cell != nullptr ? one_cell(site, *cell, address) : bytes(site, address, site.size);
  }

  [[gnu::always_inline]] void one_cell(Site& site, Cell& cell, Word address) {
    if (site.is_write) {
      write(site, cell, address);
    } else {
      counter_.count(cell.writer(), site);
      add_reader(site, cell, address);
    }
  }

  void bytes(Site& site, Word address, Word size);

  [[gnu::always_inline]] void scalar(Site& site, Cell& cell) {
    if (keeps_all_) return scalar_with_all_writes(site, cell);
    if (site.is_write) {
      if (!cell.readers.is_empty())
        mark_replacement(site, cell, {std::exchange(cell.readers, {}).bits()});
      replace_writer(site, cell);
    } else if (cell.writer().time() != timeline_.now()) {  // or else no loop comes into it
      counter_.count(cell.writer(), site);
      add_scalar_reader(site, cell);
    }
  }

  /// A write that leaves no history, since the caller then forgets the bytes.
  void last_write(Site& site, Word address, Word size);

  // What an access leaves behind.

  [[gnu::always_inline]] void add_reader(Site& site, Cell& cell, Word address) {
    if (cell.readers.is_empty()) {
      cell.readers = Readers(stamp_of(site));
    } else if (cell.readers.is_in_place()) {
      add_second_reader(site, cell.readers);
    } else {
      add_further_reader(site, cell.readers, address);
    }
  }

  /// A register has no anti edges, so only its latest read of a value from before a loop matters.
  [[gnu::always_inline]] void add_scalar_reader(const Site& site, Cell& cell) {
    if (cell.writer().time() < timeline_.innermost().start) cell.readers = Readers(stamp_of(site));
  }

  void replace_writer(const Site& site, Cell& cell) {
    if (counter_.replaces(site, cell.writer())) cell.set_writer(stamp_of(site));
  }

 private:
  Stamp stamp_of(const Site& site) const { return Stamp::of(site.id, timeline_.now()); }

  [[gnu::always_inline]] void write(Site& site, Cell& cell, Word address) {
    if (cell.writer()) counter_.count(cell.writer(), site);
    if (!cell.readers.is_in_place()) {
      end_readers(site, cell, address);
    } else if (!cell.readers.is_empty()) {
      counter_.count({cell.readers.bits()}, site, 1);
      mark_replacement(site, cell, {cell.readers.bits()});
      cell.readers = {};
    }
    replace_writer(site, cell);
  }

  [[gnu::always_inline]] void mark_replacement(Site& site, const Cell& cell, Stamp read) {
    counter_.mark_replacement(cell.writer(), timeline_.loop_of(read.time()), site);
  }

  void add_further_reader(Site& site, Readers& readers, Word address);
  void reuse_or_insert(Readers& readers, Stamp* end, Stamp stamp);
  void add_second_reader(Site& site, Readers& readers);
  void add_unusual_reader(Site& site, Readers& readers, Word address);
  void end_readers(Site& site, Cell& cell, Word address);

  bool try_as_one(Site& site, Word address, Word size);

  void scalar_with_all_writes(Site& site, Cell& cell);
  void append(const Site& site, Readers& readers);

  bool has_filled(Stamp source, const Cell& cell) const;
  void add_source(Stamp source, const Cell& cell, Site& sink);
  void count_source(Stamp source, Site& sink);
  void collect_sources(Site& sink, Cell& cell, Word address);
  void count_sources(Site& sink);

  const Contexts& contexts_;
  Timeline& timeline_;
  Shadow& shadow_;
  PairCounter& counter_;
  CountedReads counted_reads_;
  bool keeps_all_;  // then the readers of a cell are all its accesses, in their order

  std::vector<Stamp> shared_reads_;  // at one address

  // Of the access that spans several cells.
  std::uint64_t serial_ = 1;
  std::vector<Stamp> sources_;
};

}  // namespace tbda::engine
