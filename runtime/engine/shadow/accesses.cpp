#include "runtime/engine/shadow/accesses.h"

#include <algorithm>

namespace tbda::engine {

void Accesses::add_further_reader(Site& site, Readers& readers, Word address) {
  if (!readers.is_short_list() || timeline_.is_deep()) [[unlikely]] {
    return add_unusual_reader(site, readers, address);
  }
  const std::span<Stamp> reads = readers.short_list();
  const Stamp first_of_site = Stamp::of(site.id, {});
  const Stamp stamp = stamp_of(site);
  Stamp* const end = CountedReads::end_of_site(site, reads);
  if (end == reads.data() || end[-1] < first_of_site)
    return readers.insert(end - reads.data(), stamp, shadow_.pool());
  if (end - 1 != reads.data() && counted_reads_.hides(end[-1], end[-2], first_of_site)) {
    end[-2] = std::exchange(end[-1], stamp);
    return;
  }
  reuse_or_insert(readers, end, stamp);
}

/// Out of line, so that the usual case saves fewer registers.
[[gnu::noinline]] void Accesses::reuse_or_insert(Readers& readers, Stamp* end, Stamp stamp) {
  const Stamp* const begin = readers.short_list().data();
  const Stamp* const spare = counted_reads_.spare_before(end, begin);
  if (spare == nullptr) return readers.insert(end - begin, stamp, shadow_.pool());
  for (Stamp* read = end; read != spare;) std::swap(stamp, *--read);
}

[[gnu::noinline]] void Accesses::add_unusual_reader(Site& site, Readers& readers, Word address) {
  readers.unshare(address, shadow_.pool());
  const std::span<Stamp> reads = readers.stamps();
  auto [begin, end, keeps_latest] = counted_reads_.place_of(site, reads);
  if (keeps_latest) reads[begin++] = reads[end - 1];
  if (end - begin == 1) {
    reads[begin] = stamp_of(site);
  } else {
    readers.splice(begin, end, stamp_of(site), shadow_.pool());
  }
}

void Accesses::add_second_reader(Site& site, Readers& readers) {
  const Stamp first{readers.bits()};
  const Stamp second = stamp_of(site);
  if (first.site() == site.id && timeline_.innermost().holds_at_present(first.time())) {
    readers = Readers(second);
  } else {
    readers = first.site() <= site.id ? Readers(first, second, shadow_.pool())
                                      : Readers(second, first, shadow_.pool());
  }
}

void Accesses::end_readers(Site& site, Cell& cell, Word address) {
  const std::span<const Stamp> reads = cell.readers.stamps_at(address, shared_reads_);
  const OpenLoop& read_in =
      counted_reads_.for_each(reads, [&](std::size_t index, const OpenLoop& loop, bool is_carried) {
        counter_.count(reads[index], site, loop, is_carried);
      });
  counter_.mark_replacement(cell.writer(), read_in, site);
  cell.readers.clear(shadow_.pool());
}

void Accesses::append(const Site& site, Readers& readers) {
  const std::size_t size = readers.stamps().size();
  readers.splice(size, size, stamp_of(site), shadow_.pool());
}

void Accesses::scalar_with_all_writes(Site& site, Cell& cell) {
  if (site.is_write) {
    append(site, cell.readers);
    return replace_writer(site, cell);
  }
  counter_.mark_liveness(cell.writer(), timeline_.loop_of_writer(cell.writer()), site);
  for (const Stamp writer : cell.readers.stamps()) count_source(writer, site);
  ++serial_;
}

void Accesses::count_source(Stamp source, Site& sink) {
  Edge& edge = keeps_all_ ? counter_.count_pair(source, timeline_.loop_of_writer(source), sink)
                          : counter_.count(source, sink);
  edge.note_sink(serial_);
}

/// A pair counts once, however many bytes it shares. A source that filled the cell is in no other.
bool Accesses::has_filled(Stamp source, const Cell& cell) const {
  const Site& site = contexts_.site_of(source);
  return site.size == cell.size() && !site.varies_in_size;
}

void Accesses::add_source(Stamp source, const Cell& cell, Site& sink) {
  if (source && has_filled(source, cell)) {
    count_source(source, sink);
  } else if (sources_.empty() || sources_.back() != source) {
    sources_.push_back(source);
  }
}

void Accesses::collect_sources(Site& sink, Cell& cell, Word address) {
  const Stamp writer = cell.writer();
  if (keeps_all_) {
    if (!sink.is_write) counter_.mark_liveness(writer, timeline_.loop_of_writer(writer), sink);
    for (const Stamp earlier : cell.readers.stamps()) {
      if (sink.is_write || contexts_.site_of(earlier).is_write) add_source(earlier, cell, sink);
    }
    return;
  }
  if (writer || !sink.is_write) add_source(writer, cell, sink);
  if (!sink.is_write || cell.readers.is_empty()) return;
  const std::span<const Stamp> reads = cell.readers.stamps_at(address, shared_reads_);
  const OpenLoop& read_in =
      counted_reads_.for_each(reads, [&](std::size_t index, const OpenLoop& loop, bool is_carried) {
        if (has_filled(reads[index], cell)) {
          counter_.count(reads[index], sink, loop, is_carried).note_sink(serial_);
        } else {
          sources_.push_back(reads[index]);
        }
      });
  counter_.mark_replacement(cell.writer(), read_in, sink);
}

void Accesses::count_sources(Site& sink) {
  std::ranges::sort(sources_);
  std::for_each(sources_.begin(), std::unique(sources_.begin(), sources_.end()),
                [&](Stamp source) { count_source(source, sink); });
  sources_.clear();
  ++serial_;
}

/// A complex number or a small structure is mostly accessed whole, so that its cells agree.
bool Accesses::try_as_one(Site& site, Word address, Word size) {
  constexpr Word widest_whole = 64;
  if (keeps_all_ || size == 0 || size > widest_whole || (address | size) % widest_cell != 0 ||
      address % Page::size + size > Page::size) {
    return false;
  }
  const Page page = shadow_.page(address);
  if (!page) return false;
  Cell& first = page.slot(address);
  if (first.size() != widest_cell || first.readers.is_shared()) return false;
  for (Word at = address + widest_cell; at < address + size; at += widest_cell) {
    Cell& cell = page.slot(at);
    const auto has_same_readers = [&] {
      return !cell.readers.is_shared() &&
             std::ranges::equal(cell.readers.stamps(), first.readers.stamps());
    };
    if (cell.head != first.head || (site.is_write && !has_same_readers())) return false;
  }

  one_cell(site, first, address);
  for (Word at = address + widest_cell; at < address + size; at += widest_cell) {
    Cell& cell = page.slot(at);
    cell.head = first.head;
    site.is_write ? cell.readers.clear(shadow_.pool()) : add_reader(site, cell, at);
  }
  return true;
}

void Accesses::bytes(Site& site, Word address, Word size) {
  if (try_as_one(site, address, size)) return;
  shadow_.for_each_cell(address, size, [&](Cell& cell, Word start) {
    collect_sources(site, cell, start);
    if (site.is_write) replace_writer(site, cell);
    if (keeps_all_) {
      append(site, cell.readers);
    } else if (site.is_write) {
      cell.readers.clear(shadow_.pool());
    } else {
      add_reader(site, cell, start);
    }
  });
  count_sources(site);
}

void Accesses::last_write(Site& site, Word address, Word size) {
  shadow_.for_each_used_page(address, size, [&](Word first, Word bytes) {
    shadow_.for_each_cell(first, bytes, [&](Cell& cell, Word start) {
      if (!cell.has_history()) return;
      collect_sources(site, cell, start);
      cell.readers.clear(shadow_.pool());
    });
  });
  count_sources(site);
}

}  // namespace tbda::engine
