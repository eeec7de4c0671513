// Finds the sources of an access in the history of its bytes, and adds it to that history.
//
// Of the reads since the last write, a write counts the latest for each site and carrier. Two reads
// of one site that have the same carrier now will always have, so the older is of no use. Lists of
// readers are rid of those only when they are full, which takes constant time a read.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/pairs.h"
#include "runtime/engine/shadow.h"

namespace tbda::engine {

class Accesses {
 public:
  Accesses(const Contexts& contexts, Timeline& timeline, Shadow& shadow, format::Pairs pairs)
      : contexts_(contexts),
        timeline_(timeline),
        shadow_(shadow),
        counter_(contexts, timeline),
        keeps_all_(pairs == format::Pairs::all) {}

  void memory(const Sink& sink, Word address, Word size) {
    Cell* cell = keeps_all_ ? nullptr : shadow_.word(address).find(address, size);
    if (cell == nullptr) return several_cells(sink, address, size);
    if (sink.site.is_write) {
      write(sink, *cell);
    } else {
      read(sink, *cell);
    }
  }

  void scalar(const Sink& sink, Cell& cell) {
    if (sink.site.is_write) {
      if (keeps_all_) append(cell.readers, stamp_of(sink));
      if (counter_.replaces(sink.site, cell.writer)) cell.writer = stamp_of(sink);
      return;
    }
    counter_.mark_liveness(cell.writer, level_of(cell.writer), sink.site);
    for (const Stamp writer : keeps_all_ ? cell.readers.stamps() : std::span(&cell.writer, 1)) {
      const Level level = level_of(writer);
      if (writer && timeline_.loop(level).carries(writer.time())) {
        counter_.count(writer, level, sink);
      }
    }
  }

  /// A write that leaves no history, since the caller then forgets the bytes.
  void last_write(const Sink& sink, Word address, Word size);

  const Edges& edges() const { return counter_.edges(); }

 private:
  struct SeenCarrier {
    const Context* carrier;
    std::uint32_t previous;  // of the same site, or `none`
  };

  Stamp stamp_of(const Sink& sink) const { return Stamp::of(sink.site.id, timeline_.now()); }
  Level level_of(Stamp stamp) const { return stamp ? timeline_.level_of(stamp.time()) : 0; }

  void read(const Sink& sink, Cell& cell) {
    const Level level = level_of(cell.writer);
    counter_.mark_liveness(cell.writer, level, sink.site);
    if (cell.writer) counter_.count(cell.writer, level, sink);
    add_reader(cell.readers, stamp_of(sink));
  }

  void write(const Sink& sink, Cell& cell) {
    if (cell.writer) counter_.count(cell.writer, level_of(cell.writer), sink);
    for_each_counted_read(cell.readers,
                          [&](Stamp read, Level level) { counter_.count(read, level, sink); });
    overwrite(sink, cell);
  }

  void overwrite(const Sink& sink, Cell& cell) {
    if (counter_.replaces(sink.site, cell.writer)) cell.writer = stamp_of(sink);
    if (!keeps_all_) cell.readers.truncate(0);
  }

  void add_reader(Readers& readers, Stamp stamp) {
    if (readers.try_add(stamp)) return;
    make_room(readers, stamp);
    readers.try_add(stamp);
  }

  template <class Visit>
  void for_each_counted_read(Readers& readers, Visit visit) {
    const std::span<Stamp> reads = readers.stamps();
    if (reads.size() == 1) return visit(reads[0], level_of(reads[0]));
    ++pass_;
    seen_carriers_.clear();
    for (auto read = reads.rbegin(); read != reads.rend(); ++read) {
      const Level level = level_of(*read);
      if (is_first_with_its_carrier(*read, level)) visit(*read, level);
    }
  }

  bool is_first_with_its_carrier(Stamp read, Level level);
  void make_room(Readers& readers, Stamp next);
  void append(Readers& readers, Stamp stamp);

  void several_cells(const Sink& sink, Word address, Word size);
  void collect_sources(const Sink& sink, Cell& cell);
  void count_sources(const Sink& sink);

  const Contexts& contexts_;
  Timeline& timeline_;
  Shadow& shadow_;
  PairCounter counter_;
  bool keeps_all_;  // then the readers of a cell are all its accesses

  std::uint64_t pass_ = 0;
  std::vector<SeenCarrier> seen_carriers_;
  std::vector<Stamp> sources_;
  std::vector<Stamp> writers_;
};

}  // namespace tbda::engine
