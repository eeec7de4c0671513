#include "runtime/engine/bulk/sweeps.h"

#include <algorithm>
#include <functional>

namespace tbda::engine {
namespace {

bool fits_cells(const Range& range) {
  return range.site->shape.fits(range.first | range.stride) && !range.site->is_step &&
         !range.site->is_scalar();
}

bool can_share_pass(const Range& earlier, const Range& later) {
  return !earlier.site->is_write && earlier.first == later.first &&
         earlier.stride == later.stride && earlier.site->size == later.site->size &&
         fits_cells(earlier) && fits_cells(later);
}

}  // namespace

std::uint32_t Sweeps::run(std::span<const Range> ranges, Word iterations) {
  if (iterations < fewest_iterations || !timeline_.can_seek()) return 0;
  iterations_ = std::min<Word>(iterations, timeline_.iterations_left());
  order_.arrange(ranges, stack_.current().order_of_ranges);
  // A row and a column that cross can still run in sequence before the crossing.
  while (iterations_ >= fewest_iterations && !order_.are_safe(iterations_)) {
    iterations_ /= 2;
  }
  if (iterations_ < fewest_iterations) return 0;

  first_offset_ = timeline_.now().offset();
  const std::span<const Range> ordered = order_.ranges();
  for (auto next = ordered.begin(); next != ordered.end(); seek(0)) {
    if (next->stride != 0 && !next->site->is_scalar()) {
      const auto last = std::adjacent_find(next, ordered.end(), std::not_fn(can_share_pass));
      const auto end = last == ordered.end() ? last : last + 1;
      run_strided({next, end});
      next = end;
      continue;
    }
    const auto end = std::find_if(
        next, ordered.end(), [&](const Range& range) { return !share_one_place(*next, range); });
    run_in_one_place({next, end});
    next = end;
  }
  return iterations_;
}

void Sweeps::run_one_by_one(std::span<const Range> ranges, std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t iteration = begin; iteration < end; ++iteration) {
    seek(iteration);
    for (const Range& range : ranges) {
      Site& site = *range.site;
      site.is_scalar() ? accesses_.scalar(site, stack_.scalar(site.slot))
                       : accesses_.memory(site, range.address(iteration));
    }
  }
}

void Sweeps::run_strided(std::span<const Range> ranges) {
  if (fits_cells(ranges.front())) {
    pass_.run(ranges, iterations_);
  } else {
    run_one_by_one(ranges, 0, iterations_);
  }
}

void Sweeps::run_in_one_place(std::span<const Range> ranges) {
  const Site& site = *ranges[0].site;
  const auto cell = [&] {
    return site.is_scalar() ? &stack_.scalar(site.slot) : shadow_.fit(ranges[0].first, site.shape);
  };
  if (std::ranges::none_of(ranges, [](const Range& range) { return range.site->is_write; })) {
    Cell* only = cell();
    return only != nullptr ? read_in_one_place(ranges, *only)
                           : run_one_by_one(ranges, 0, iterations_);
  }
  run_one_by_one(ranges, 0, 1);
  Cell* only = cell();
  // A step leaves the cell to another writer in its loop.
  const auto has_written = [&](const Range& range) {
    return only->writer() == Stamp::of(range.site->id, timeline_.now());
  };
  if (only == nullptr || std::ranges::none_of(ranges, has_written)) {
    return run_one_by_one(ranges, 1, iterations_);
  }
  update_in_one_place(ranges, *only);
}

void Sweeps::read_in_one_place(std::span<const Range> ranges, Cell& cell) {
  for (const Range& range : ranges) {
    seek(0);
    counter_.count_run({cell.writer()}, iterations_, *range.site);
    // The loop will carry all these reads alike, so only the last matters.
    seek(iterations_ - 1);
    range.site->is_scalar() ? accesses_.add_scalar_reader(*range.site, cell)
                            : accesses_.add_reader(*range.site, cell, range.first);
  }
}

/// After the first iteration the cell knows of nothing older, so all others are like the second.
void Sweeps::update_in_one_place(std::span<const Range> ranges, Cell& cell) {
  seek(1);
  for (const Range& range : ranges) {
    Site& site = *range.site;
    if (!site.is_write || !site.is_scalar()) {
      counter_.count_run({cell.writer(), 1}, iterations_ - 1, site);
    }
    if (site.is_write) {
      for (const Stamp read : cell.readers.stamps()) {
        counter_.count_run({read, 1}, iterations_ - 1, site);
      }
      cell.readers.clear(shadow_.pool());
      accesses_.replace_writer(site, cell);
    } else if (!site.is_scalar()) {
      accesses_.add_reader(site, cell, range.first);
    }
  }
  cell.head += iterations_ - 2;
  for (Stamp& read : cell.readers.stamps()) read.bits += iterations_ - 2;
}

}  // namespace tbda::engine
