#include "runtime/engine/shadow/accesses.h"

#include <algorithm>

namespace tbda::engine {
namespace {

Stamp latest_of(std::span<const Stamp> reads) {
  return std::ranges::max(reads, {}, [](Stamp read) { return read.time().segment(); });
}

}  // namespace

void Accesses::add_further_reader(Site& site, Readers& readers, Word address) {
  const Stamp stamp = stamp_of(site);
  readers.unshare(address, shadow_.pool());
  const std::span<Stamp> reads = readers.stamps();
  auto [begin, end, keeps_latest] = counted_reads_.place_of(site, reads);
  if (keeps_latest) reads[begin++] = reads[end - 1];
  if (end - begin == 1) {
    reads[begin] = stamp;
  } else {
    readers.splice(begin, end, stamp, shadow_.pool());
  }
}

void Accesses::end_readers(Site& site, Cell& cell, Word address) {
  Readers& readers = cell.readers;
  readers.unshare(address, shadow_.pool());
  const std::span<Stamp> reads = readers.stamps();
  if (!reads.empty()) mark_replacement(site, cell, latest_of(reads));
  counted_reads_.for_each(reads, [&](std::size_t index) { counter_.count(reads[index], site); });
  readers.clear(shadow_.pool());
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
  counter_.mark_liveness(cell.writer(), timeline_.loop_of(cell.writer().time()), site);
  for (const Stamp writer : cell.readers.stamps()) count_source(writer, site);
  ++serial_;
}

void Accesses::count_source(Stamp source, Site& sink) {
  Edge& edge = keeps_all_ ? counter_.count_pair(source, timeline_.loop_of(source.time()), sink)
                          : counter_.count(source, sink);
  edge.note_sink(serial_);
}

/// A pair counts once, however many bytes it shares. A source that filled the cell is in no other.
void Accesses::add_source(Stamp source, const Cell& cell, Site& sink) {
  const Site* site = source ? &contexts_.site_of(source) : nullptr;
  if (site != nullptr && site->size == cell.size() && !site->varies_in_size) {
    count_source(source, sink);
  } else if (sources_.empty() || sources_.back() != source) {
    sources_.push_back(source);
  }
}

void Accesses::collect_sources(Site& sink, Cell& cell, Word address) {
  const Stamp writer = cell.writer();
  if (keeps_all_) {
    if (!sink.is_write) counter_.mark_liveness(writer, timeline_.loop_of(writer.time()), sink);
    for (const Stamp earlier : cell.readers.stamps()) {
      if (sink.is_write || contexts_.site_of(earlier).is_write) add_source(earlier, cell, sink);
    }
    return;
  }
  if (writer || !sink.is_write) add_source(writer, cell, sink);
  if (!sink.is_write) return;
  cell.readers.unshare(address, shadow_.pool());
  const std::span<Stamp> reads = cell.readers.stamps();
  if (!reads.empty()) mark_replacement(sink, cell, latest_of(reads));
  counted_reads_.for_each(reads, [&](std::size_t index) { add_source(reads[index], cell, sink); });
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
