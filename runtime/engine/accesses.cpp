#include "runtime/engine/accesses.h"

#include <algorithm>

namespace tbda::engine {
namespace {

void add_unless_repeated(std::vector<Stamp>& stamps, Stamp stamp) {
  if (stamps.empty() || stamps.back() != stamp) stamps.push_back(stamp);
}

/// A pair counts once, however many bytes it shares.
template <class Visit>
void drain_distinct(std::vector<Stamp>& stamps, Visit visit) {
  std::ranges::sort(stamps);
  std::for_each(stamps.begin(), std::unique(stamps.begin(), stamps.end()), visit);
  stamps.clear();
}

}  // namespace

bool Accesses::is_first_with_its_carrier(Stamp read, Level level) {
  const OpenLoop& loop = timeline_.loop(level);
  const Context* carrier = loop.carries(read.time()) ? loop.context : nullptr;
  Site& site = contexts_.site_of(read);
  const std::uint32_t latest = site.seen_in_pass == pass_ ? site.seen_as : none;
  for (std::uint32_t seen = latest; seen != none; seen = seen_carriers_[seen].previous) {
    if (seen_carriers_[seen].carrier == carrier) return false;
  }
  site.seen_in_pass = pass_;
  site.seen_as = seen_carriers_.size();
  seen_carriers_.push_back({carrier, latest});
  return true;
}

void Accesses::make_room(Readers& readers, Stamp next) {
  // From the latest read back, the reads of a site come in runs of equal level and carrier.
  ++pass_;
  const auto starts_run = [&](Stamp read) {
    const Level level = level_of(read);
    const std::uint32_t run = 2 * level + (timeline_.loop(level).carries(read.time()) ? 1 : 0);
    Site& site = contexts_.site_of(read);
    if (site.seen_in_pass == pass_ && site.seen_as == run) return false;
    site.seen_in_pass = pass_;
    site.seen_as = run;
    return true;
  };
  starts_run(next);
  const std::span<Stamp> reads = readers.stamps();
  auto first_kept = reads.end();
  for (auto read = reads.end(); read != reads.begin();) {
    if (starts_run(*--read)) *--first_kept = *read;
  }
  const std::uint32_t kept = reads.end() - first_kept;
  if (kept < reads.size()) std::copy(first_kept, reads.end(), reads.begin());
  readers.truncate(kept);
  if (4 * kept >= 3 * readers.capacity()) readers.grow(shadow_.pool());
}

void Accesses::append(Readers& readers, Stamp stamp) {
  while (!readers.try_add(stamp)) readers.grow(shadow_.pool());
}

void Accesses::collect_sources(const Sink& sink, Cell& cell) {
  if (!sink.site.is_write) add_unless_repeated(writers_, cell.writer);
  if (keeps_all_) {
    for (const Stamp earlier : cell.readers.stamps()) {
      if (sink.site.is_write || contexts_.site_of(earlier).is_write) sources_.push_back(earlier);
    }
    return;
  }
  if (cell.writer) add_unless_repeated(sources_, cell.writer);
  if (!sink.site.is_write) return;
  for_each_counted_read(cell.readers,
                        [&](Stamp read, Level) { add_unless_repeated(sources_, read); });
}

void Accesses::count_sources(const Sink& sink) {
  drain_distinct(sources_, [&](Stamp source) { counter_.count(source, level_of(source), sink); });
  drain_distinct(
      writers_, [&](Stamp writer) { counter_.mark_liveness(writer, level_of(writer), sink.site); });
}

void Accesses::several_cells(const Sink& sink, Word address, Word size) {
  const Stamp stamp = stamp_of(sink);
  const bool joins_parts = sink.site.is_write && !sink.site.is_step && !keeps_all_;
  shadow_.for_each_word(address, size, [&](WordHistory& word, Word, unsigned begin, unsigned end) {
    for (Cell& cell : word.cells(begin, end, shadow_.pool())) {
      collect_sources(sink, cell);
      if (sink.site.is_write) overwrite(sink, cell);
      if (keeps_all_) {
        append(cell.readers, stamp);
      } else if (!sink.site.is_write) {
        add_reader(cell.readers, stamp);
      }
    }
    if (joins_parts && end - begin == WordHistory::size) word.reset(shadow_.pool(), stamp);
  });
  count_sources(sink);
}

void Accesses::last_write(const Sink& sink, Word address, Word size) {
  shadow_.for_each_used_word(address, size,
                             [&](WordHistory& word, Word, unsigned begin, unsigned end) {
                               for (Cell& cell : word.cells(begin, end, shadow_.pool()))
                                 collect_sources(sink, cell);
                             });
  count_sources(sink);
}

}  // namespace tbda::engine
