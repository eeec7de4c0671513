// Which of the reads since the last write still matter.
//
// A write counts the latest read for each site and carrier. Two reads of one site that lie in the
// same open invocation, and that it both carries or both does not, will always have the same
// carrier, so the older is of no use.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

/// Lists of reads are in the order of `Readers`.
class CountedReads {
 public:
  /// A new read takes the place of those from `begin` up to `end`. If `keeps_latest`, the last of
  /// those stays before it.
  struct Place {
    std::size_t begin;
    std::size_t end;
    bool keeps_latest;
  };

  explicit CountedReads(const Timeline& timeline) : timeline_(timeline) {}

  [[gnu::always_inline]] Place place_of(Site& site, std::span<const Stamp> reads) const {
    const std::size_t end = end_of_site(site, reads);
    if (end == 0 || reads[end - 1].site() != site.id) return {end, end, false};

    // All that changed its carrier since the site's last read now has the same as that one.
    const Time latest = reads[end - 1].time();
    const OpenLoop& loop = timeline_.loop_of(latest);
    const bool is_carried = loop.carries(latest);
    const Stamp oldest_alike = Stamp::of(site.id, Time::at(loop.first_segment));
    std::size_t begin = end - 1;
    while (begin > 0 && reads[begin - 1] >= oldest_alike &&
           (is_carried || !loop.carries(reads[begin - 1].time()))) {
      --begin;
    }
    return {begin, end, is_carried || &loop != &timeline_.innermost()};
  }

  /// Calls `visit(index)` for each read that a write would count now.
  template <class Visit>
  void for_each(std::span<const Stamp> reads, Visit visit) {
    for (std::size_t end = reads.size(); end > 0;) {
      const Index site = reads[--end].site();
      visit(end);
      if (end == 0 || reads[end - 1].site() != site) continue;
      carriers_.clear();
      carriers_.push_back(carrier_of(reads[end]));
      for (; end > 0 && reads[end - 1].site() == site; --end) {
        const Context* carrier = carrier_of(reads[end - 1]);
        if (std::ranges::find(carriers_, carrier) != carriers_.end()) continue;
        visit(end - 1);
        carriers_.push_back(carrier);
      }
    }
  }

  /// Moves the reads that still matter to the front, and returns how many they are.
  std::size_t prune(std::span<Stamp> reads) const {
    std::size_t kept = 0;
    for (std::size_t index = 0; index + 1 < reads.size(); ++index) {
      if (!are_alike(reads[index], reads[index + 1])) reads[kept++] = reads[index];
    }
    reads[kept] = reads.back();
    return kept + 1;
  }

  const Context* carrier_of(Stamp read) const {
    const OpenLoop& loop = timeline_.loop_of(read.time());
    return loop.carries(read.time()) ? loop.context : nullptr;
  }

 private:
  bool are_alike(Stamp earlier, Stamp later) const {
    if (earlier.site() != later.site()) return false;
    const OpenLoop& loop = timeline_.loop_of(later.time());
    return earlier.time().segment() >= loop.first_segment &&
           loop.carries(earlier.time()) == loop.carries(later.time());
  }

  [[gnu::always_inline]] static std::size_t end_of_site(Site& site, std::span<const Stamp> reads) {
    const Stamp later_sites = Stamp::of(site.id + 1, {});
    if (reads.size() > 6) {
      std::uint32_t& end = site.end_among_readers;
      if (end == 0 || end > reads.size() || reads[end - 1] >= later_sites ||
          (end < reads.size() && reads[end] < later_sites)) {
        end = std::ranges::lower_bound(reads, later_sites) - reads.begin();
      }
      return end;
    }
    std::size_t end = reads.size();
    while (end > 0 && reads[end - 1] >= later_sites) --end;
    return end;
  }

  const Timeline& timeline_;
  std::vector<const Context*> carriers_;
};

}  // namespace tbda::engine
