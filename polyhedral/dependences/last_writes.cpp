// A write is the nearer, the later its time first differs from that of the access. So each position
// in a time, from the last, takes the latest of all its writes at once, and leaves the accesses
// that have none to the positions before it:
//
//   for (i) for (j) a[j] = a[j - 1];    position j settles j > 0, and position i is left with j = 0
//
// isl's own analysis holds each write against each other one and never joins the pieces that this
// makes, which multiply where many writes with different strides go to one array.
#include "polyhedral/dependences/last_writes.h"

namespace tbda::polyhedral {
namespace {

isl::map times_of(const isl::map& accesses, const isl::union_map& schedule) {
  return schedule.intersect_domain(accesses.domain().space().universe_set()).as_map();
}

/// From a time to earlier ones, the nearest first. The iteration just before comes by itself: it
/// settles most accesses, and its equality makes a maximum cheap.
std::vector<isl::map> steps_back(const isl::set& times) {
  std::vector<isl::map> steps;
  for (int position = times.tuple_dim(); position-- > 0;) {
    const isl::map earlier = carried_at(all_pairs(times, times), position).reverse();
    const isl::pw_aff value = dimension_of(times, position);
    const isl::map previous = value.add_constant(-1).as_map().apply_range(value.as_map().reverse());
    steps.push_back(earlier.intersect(previous));
    steps.push_back(earlier);
  }
  return steps;
}

}  // namespace

isl::union_map find_last_writes(const isl::union_map& accesses, const isl::union_map& writes,
                                const isl::schedule& schedule) {
  isl::union_map found = isl::union_map::empty(accesses.ctx());
  if (writes.is_empty()) return found;
  const isl::union_map order = schedule.map();
  isl::union_map timed = found;    // element -> time of a write
  isl::union_map writers = found;  // time -> write
  writes.foreach_map([&](const isl::map& write) {
    const isl::map times = times_of(write, order);
    timed = timed.unite(write.reverse().apply_range(times));
    writers = writers.unite(times.reverse());
  });
  const isl::map written_at = timed.as_map();
  const std::vector<isl::map> steps = steps_back(written_at.space().range().universe_set());

  accesses.foreach_map([&](const isl::map& access) {
    const isl::map whole = access.space().universe_map();
    const isl::map own_time =
        isl::manage(isl_map_domain_map(whole.copy())).apply_range(times_of(access, order));
    const isl::map written = isl::manage(isl_map_range_map(access.copy())).apply_range(written_at);
    isl::set open = access.wrap();
    for (const isl::map& earlier : steps) {
      const isl::map candidates = written.intersect(own_time.apply_range(earlier));
      if (candidates.is_empty()) continue;
      const isl::map last = candidates.intersect_domain(open).lexmax().coalesce();
      found = found.unite(writers.apply_domain(last.reverse()).reverse());
      open = open.subtract(candidates.domain()).coalesce();
      if (open.is_empty()) break;
    }
  });
  return found;
}

}  // namespace tbda::polyhedral
