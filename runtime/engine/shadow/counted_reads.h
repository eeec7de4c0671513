// Which of the reads since the last write still matter.
//
// A write counts the latest read for each site and carrier. Two reads of one site that lie in the
// same open invocation, and that it both carries or both does not, will always have the same
// carrier, so the older is of no use.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>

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

  /// Where the reads of later sites start.
  [[gnu::always_inline]] static Stamp* end_of_site(Site& site, std::span<Stamp> reads) {
    const Stamp later_sites = Stamp::of(site.id + 1, {});
    Stamp* const begin = reads.data();
    Stamp* end = begin + reads.size();
    if (end[-1] < later_sites) return end;
    if (*begin >= later_sites) return begin;
    // The cells of an array mostly have the same readers.
    Stamp* place = std::min(end - 1, begin + site.end_among_readers);
    while (*place < later_sites) ++place;
    while (place[-1] >= later_sites) --place;
    site.end_among_readers = place - begin;
    return place;
  }

  /// Whether a read makes the one before it useless.
  [[gnu::always_inline]] bool hides(Stamp read, Stamp before, Stamp first_of_site) const {
    if (before < first_of_site) return false;
    const Time later{read.bits - first_of_site.bits};
    return are_alike({before.bits - first_of_site.bits}, later, timeline_.walk_to_loop_of(later));
  }

  /// For a new read after some of its site's, of which the last hides none: one that is useless, or
  /// null. To reuse just one keeps a list from shrinking, only to grow again in the next inner
  /// loop.
  [[gnu::always_inline]] const Stamp* spare_before(const Stamp* end, const Stamp* begin) const {
    const Stamp first_of_site = Stamp::of(end[-1].site(), {});
    for (const Stamp* read = end - 1; read - begin > 1 && read[-2] >= first_of_site; --read) {
      if (hides(read[-1], read[-2], first_of_site)) return read - 2;
    }
    return timeline_.innermost().holds_at_present(end[-1].time()) ? end - 1 : nullptr;
  }

  /// Makes room by dropping all that are useless.
  template <class Reads, class StampOf = std::identity>
  Place place_of(const Site& site, const Reads& reads, StampOf stamp_of = {}) const {
    const auto before = [&](std::size_t index) { return std::invoke(stamp_of, reads[index - 1]); };
    const std::size_t end =
        std::ranges::lower_bound(reads, Stamp::of(site.id + 1, {}), {}, stamp_of) - reads.begin();
    if (end == 0 || before(end).site() != site.id) return {end, end, false};

    // All that changed its carrier since the site's last read now has the same as that one.
    const Time latest = before(end).time();
    const OpenLoop& loop = timeline_.loop_of(latest);
    const bool is_carried = loop.carries(latest);
    const Stamp oldest_alike = Stamp::of(site.id, loop.start);
    std::size_t begin = end - 1;
    while (begin > 0 && before(begin) >= oldest_alike &&
           (is_carried || !loop.carries(before(begin).time()))) {
      --begin;
    }
    return {begin, end, is_carried || &loop != &timeline_.innermost()};
  }

  /// Calls `visit(index, loop, is_carried)` for each read that a write would count now. Returns the
  /// loop of the latest.
  template <class Visit>
  [[gnu::always_inline]] const OpenLoop& for_each(std::span<const Stamp> reads, Visit visit) const {
    const OpenLoop* innermost = &timeline_.loop(0);
    Index site = 0;
    const Context* later_carrier = nullptr;
    for (std::size_t index = reads.size(); index-- > 0;) {
      const Time time = reads[index].time();
      const OpenLoop& loop = timeline_.loop_of(time);
      const bool is_carried = loop.carries(time);
      const Context* carrier = is_carried ? loop.context : nullptr;
      const bool is_hidden =
          std::exchange(site, reads[index].site()) == reads[index].site() &&
          (carrier == later_carrier || ((carrier == nullptr || carrier->open_invocations > 1) &&
                                        has_later_like_first(reads.subspan(index))));
      later_carrier = carrier;
      if (is_hidden) continue;
      innermost = std::max(innermost, &loop);
      visit(index, loop, is_carried);
    }
    return *innermost;
  }

  /// Moves the reads that still matter to the front, and returns how many they are.
  std::size_t prune(std::span<Stamp> reads) const {
    std::size_t kept = 0;
    for (std::size_t index = 0; index + 1 < reads.size(); ++index) {
      const Time later = reads[index + 1].time();
      if (reads[index].site() != reads[index + 1].site() ||
          !are_alike(reads[index].time(), later, timeline_.loop_of(later)))
        reads[kept++] = reads[index];
    }
    reads[kept] = reads.back();
    return kept + 1;
  }

  const Context* carrier_of(Stamp read) const {
    const OpenLoop& loop = timeline_.loop_of(read.time());
    return loop.carries(read.time()) ? loop.context : nullptr;
  }

 private:
  /// Through recursion or a jump back, reads with one carrier need not be neighbours.
  [[gnu::noinline]] bool has_later_like_first(std::span<const Stamp> reads) const {
    for (const Stamp later : reads.subspan(1)) {
      if (later.site() != reads.front().site()) break;
      if (carrier_of(later) == carrier_of(reads.front())) return true;
    }
    return false;
  }

  /// For two of one site, and the loop of the later.
  [[gnu::always_inline]] static bool are_alike(Time earlier, Time later, const OpenLoop& loop) {
    return earlier >= loop.start && (loop.carries(later) || !loop.carries(earlier));
  }

  const Timeline& timeline_;
};

}  // namespace tbda::engine
