#include "runtime/engine/bulk/strided_pass.h"

#include <algorithm>

#include "runtime/engine/bulk/rewrite.h"

namespace tbda::engine {
namespace {

// Each change copies all shared reads, while a list changes in place.
constexpr std::size_t most_shared_reads = 128;

/// Whether their writers could be the first of enough to count together.
bool starts_run(const Cell& cell, const Cell& next) {
  constexpr std::int64_t steepest = segment_length / 4;
  return share_segment(cell.head, next.head) &&
         std::abs(static_cast<std::int64_t>(next.head - cell.head)) <= steepest;
}

}  // namespace

void StridedPass::run(std::span<const Range> ranges, std::uint32_t iterations) {
  all_ = ranges;
  range_ = ranges.back();
  new_readers_.clear();
  for (const Range& range : ranges) {
    if (!range.site->is_write) new_readers_.push_back(range.site);
  }
  if (!std::ranges::is_sorted(new_readers_, {}, &Site::id))
    std::ranges::sort(new_readers_, {}, &Site::id);
  iterations_ = iterations;
  first_offset_ = timeline_.now().offset();
  lone_cells_ = 0;
  for (std::uint32_t iteration = 0; iteration < iterations;) iteration += step(iteration);
  end_readers();
  for (PairBatch& batch : batches_) batch.finish();
  replace_new_reads(nullptr);
}

/// Returns how many iterations it took.
inline std::uint32_t StridedPass::step(std::uint32_t iteration) {
  Site& site = *range_.site;
  const Word address = range_.address(iteration);
  if (is_far(range_.stride)) shadow_.prefetch(address + far_lookahead * range_.stride);
  Cell* cell = shadow_.fit(address, site.shape);
  const Cell* next =
      iteration + 1 < iterations_ ? shadow_.find(address + range_.stride, site.shape) : nullptr;

  seek(iteration);
  if (cell == nullptr || old_.end == old_.limit || cell->readers.bits() != old_.expected()) {
    end_readers();
    seek(iteration);
    if (cell == nullptr || !start_readers(iteration, cell->readers, next)) {
      for (const Range& range : all_) accesses_.memory(*range.site, address);
      return 1;
    }
  }

  const std::uint32_t room = old_.limit - iteration;
  if (next == nullptr || !starts_run(*cell, *next)) {
    extend_row(iteration, {cell->writer()}, 1);
    return take_lone_writers(iteration, cell, room);
  }

  const StampRun writers{cell->writer(), static_cast<std::int64_t>(next->head - cell->head)};
  const Cell replacement = replaced(*cell);
  if (old_.read_in != nullptr) counter_.mark_replacement(writers.first, *old_.read_in, site);
  const bool is_row = old_.end == old_.begin && old_.row_cells > 0;
  const std::uint32_t taken =
      is_row ? old_.row_cells
             : rewrite_cells(
                   shadow_, address, range_.stride, std::min(writers.longest(), room),
                   {.expected = {cell->head, cell->readers.bits(), writers.slope, old_.slope},
                    .replacement = {replacement.head, replacement.readers.bits(),
                                    site.is_write ? 1 : writers.slope, 0}});
  extend_row(iteration, writers, taken);
  for (const Range& range : all_) counter_.count_run(writers, taken, *range.site);
  old_.end += taken;
  return taken;
}

inline Cell StridedPass::replaced(Cell cell) const {
  const Site& site = *range_.site;
  if (site.is_write) cell.set_writer(Stamp::of(site.id, timeline_.now()));
  return {cell.head, site.is_write ? Readers() : Readers(new_)};
}

/// Goes on within the run of readers for as long as the writers form no run, as in a column.
std::uint32_t StridedPass::take_lone_writers(std::uint32_t first, Cell* cell, std::uint32_t room) {
  Site& site = *range_.site;
  for (std::uint32_t taken = 1;; ++taken) {
    const Cell old = std::exchange(*cell, replaced(*cell));
    if (old_.read_in != nullptr) counter_.mark_replacement(old.writer(), *old_.read_in, site);
    // Often two references have written the cells in turn.
    const unsigned series = (first + taken) % 2;
    if (all_.size() > 2) {
      batches_[series].count(old.writer(), all_);
    } else {
      if (all_.size() == 2) counter_.count(old.writer(), *all_.front().site, series);
      if (old.writer() || !site.is_write) counter_.count(old.writer(), site, series);
    }
    ++old_.end;
    if (taken == room) return taken;

    const Word address = range_.address(first + taken);
    if (is_far(range_.stride)) shadow_.prefetch(address + far_lookahead * range_.stride);
    cell = shadow_.find(address, site.shape);
    if (cell == nullptr || cell->readers.bits() != old_.expected() || starts_run(old, *cell)) {
      return taken;
    }
    seek(first + taken);
  }
}

/// False if the cell is better taken by itself.
bool StridedPass::start_readers(std::uint32_t iteration, Readers readers, const Cell* next) {
  const Word next_bits = next != nullptr ? next->readers.bits() : ~Word{0};
  const bool continues = readers.is_in_place() ? share_segment(readers.bits(), next_bits)
                                               : readers.bits() == next_bits;
  const bool is_write = range_.site->is_write;
  if (is_write && readers.is_list()) return false;
  if (!is_write) {
    // A lone cell, as at the growing edge of a triangle, may join its neighbours in a later pass.
    if (!continues && lone_cells_ >= 4 + iteration / 32) return false;
    const std::size_t size =
        readers.is_shared() ? readers.shared()->reads().size() : readers.stamps().size();
    if (size > most_shared_reads * all_.size()) return false;
  }

  old_ = {.first = readers, .begin = iteration, .end = iteration, .limit = iterations_};
  if (readers.is_list()) {
    old_.limit = iteration + 1;
  } else if (readers.is_in_place() && continues) {
    old_.slope = static_cast<std::int64_t>(next_bits - readers.bits());
    old_.limit =
        std::min(iterations_, iteration + StampRun{{readers.bits()}, old_.slope}.longest());
  }
  if (is_write) {
    old_.read_in = loop_of_latest_read();
    return true;
  }
  const SharedReads* previous = new_;
  share_new_reads();
  if (!continues && new_ != previous) ++lone_cells_;
  return true;
}

/// The stamps of a run share their segment, and so their loop.
const OpenLoop* StridedPass::loop_of_latest_read() {
  if (!new_readers_.empty()) return &timeline_.innermost();
  if (old_.first.is_empty()) return nullptr;
  list_old_reads();
  const auto segment = [](const StridedRead& read) { return read.stamp.time().segment(); };
  return &timeline_.loop_of(std::ranges::max(reads_, {}, segment).stamp.time());
}

void StridedPass::list_old_reads() {
  reads_.clear();
  if (old_.first.is_shared()) {
    const std::span<StridedRead> shared = old_.first.shared()->reads();
    reads_.assign(shared.begin(), shared.end());
  } else if (old_.slope != 0) {
    reads_.push_back({{old_.first.bits()}, range_.address(old_.begin), range_.stride, old_.slope});
  } else {
    for (const Stamp stamp : old_.first.stamps()) reads_.push_back({stamp});
  }
}

void StridedPass::list_new_reads() {
  const Time start = Time::at(timeline_.now().segment(), first_offset_);
  for (Site* site : new_readers_) {
    // The site's earlier reads all lie before this stretch, so any cell's stamps stand for all.
    auto [begin, end, keeps_latest] = counted_reads_.place_of(*site, reads_, &StridedRead::stamp);
    if (keeps_latest) reads_[begin++] = reads_[end - 1];
    const StridedRead read{Stamp::of(site->id, start), range_.first, range_.stride, 1};
    if (begin == end) {
      reads_.insert(reads_.begin() + begin, read);
    } else {
      reads_[begin] = read;
      reads_.erase(reads_.begin() + begin + 1, reads_.begin() + end);
    }
  }
}

void StridedPass::share_new_reads() {
  list_old_reads();
  list_new_reads();
  if (new_ != nullptr && std::ranges::equal(new_->reads(), reads_)) return;
  old_.row_cells = cells_of_old_row();
  if (old_.row_cells == 0) return replace_new_reads(SharedReads::make(reads_, shadow_.pool()));
  SharedReads* shared = old_.first.shared();
  std::ranges::copy(reads_, shared->reads().begin());
  shared->hold(1);
  replace_new_reads(shared);
}

/// If all holders of the old reads are still to come, and these have room for the new ones.
std::uint32_t StridedPass::cells_of_old_row() const {
  if (!old_.first.is_shared() || old_.first.shared()->reads().size() != reads_.size()) return 0;
  const std::uint32_t cells =
      old_.first.shared()->row_from(range_.address(old_.begin), range_.stride);
  return cells <= iterations_ - old_.begin ? cells : 0;
}

void StridedPass::extend_row(std::uint32_t iteration, StampRun writers, std::uint32_t cells) {
  const Word address = range_.address(iteration);
  if (row_.cells == 0) {
    row_ = {address, range_.stride, cells};
    row_writers_ = writers;
  } else if (address == row_.first + row_.cells * row_.stride &&
             writers.first == row_writers_.at(row_.cells) &&
             (cells == 1 || writers.slope == row_writers_.slope) &&
             row_.cells + cells <= row_writers_.longest()) {
    row_.cells += cells;
  }
}

void StridedPass::replace_new_reads(SharedReads* reads) {
  const Row row = std::exchange(row_, {});
  if (SharedReads* previous = std::exchange(new_, reads)) {
    previous->set_row(row);
    previous->drop(1, shadow_.pool());
  }
}

void StridedPass::end_readers() {
  const std::uint32_t cells = old_.end - old_.begin;
  if (cells == 0) return;
  if (!range_.site->is_write) {
    new_->hold(cells);
  } else if (!old_.first.is_empty() || !new_readers_.empty()) {
    list_old_reads();
    if (!new_readers_.empty()) list_new_reads();
    count_old_reads(old_.begin, old_.end);
  }
  if (old_.first.is_shared()) {
    old_.first.shared()->drop(cells, shadow_.pool());
  } else {
    old_.first.clear(shadow_.pool());
  }
  old_ = {};
}

void StridedPass::count_old_reads(std::uint32_t begin, std::uint32_t end) {
  const std::uint32_t last = end - 1;
  stamps_.clear();
  for (const StridedRead& read : reads_) stamps_.push_back(read.at(range_.address(begin)));

  // Which reads count depends on their carriers, and these can change only at either end.
  const auto changes_carrier = [&](const StridedRead& read, Stamp first) {
    if (first.time().segment() != timeline_.loop_of(first.time()).iteration_time.segment())
      return false;
    seek(last);
    const Context* carrier = counted_reads_.carrier_of(read.at(range_.address(last)));
    seek(begin);
    return carrier != counted_reads_.carrier_of(first);
  };
  for (std::size_t index = 0; index < reads_.size() && begin < last; ++index) {
    if (!changes_carrier(reads_[index], stamps_[index])) continue;
    const bool is_first_odd = counted_reads_.carrier_of(stamps_[index]) == nullptr;
    const std::uint32_t middle = is_first_odd ? begin + 1 : last;
    count_old_reads(begin, middle);
    return count_old_reads(middle, end);
  }

  seek(begin);
  counted_reads_.for_each(
      stamps_, [&](std::size_t index, const OpenLoop& /*loop*/, bool /*is_carried*/) {
        const Stamp first = stamps_[index];
        const Stamp second = begin < last ? reads_[index].at(range_.address(begin + 1)) : first;
        counter_.count_run({first, static_cast<std::int64_t>(second.bits - first.bits)},
                           end - begin, *range_.site);
      });
}

}  // namespace tbda::engine
