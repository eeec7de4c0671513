// Counts pairs of accesses into their edges, and into the liveness facts of their sites.
//
// A site's sources mostly stand to it as the one before did. So a streak notes for which stamps,
// and for how long, a relation holds, and further pairs cost two comparisons and an increment.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/engine/contexts.h"
#include "runtime/engine/edges.h"
#include "runtime/engine/timeline.h"

namespace tbda::engine {

class PairCounter {
 public:
  PairCounter(const Contexts& contexts, Timeline& timeline)
      : contexts_(contexts), timeline_(timeline) {}

  /// The sink runs now. A read's source is the last write, and may be no access. `rank` tells apart
  /// the sources of one site that one cell holds. Returns the edge, unless the pair has none.
  [[gnu::always_inline]] Edge* count(Stamp source, Site& sink, unsigned rank = 0) {
    if (source.time().segment() == timeline_.now().segment()) return count_near(source, sink);
    Streak& streak = streaks_[(source.site() * 37 + sink.id * 3 + rank) % streaks_.size()];
    if (source.bits - streak.first >= streak.length || streak.sink != sink.id ||
        timeline_.loop(streak.level).iteration_serial != streak.serial) {
      return count_far(source, sink, streak);
    }
    ++streak.pairs;
    streak.region_pairs += timeline_.is_since_region_start(source.time()) ? 1 : 0;
    if (streak.marks_live_out) [[unlikely]] {
      streak.marks_live_out = mark_live_out(source, streak.level);
    }
    return streak.edge;
  }

  /// The same for each source in turn, with the sink an iteration later each time.
  void count_run(StampRun sources, std::uint32_t size, Site& sink);

  // The two halves of `count`, for where a read has more sources than the last write.
  Edge* count_pair(Stamp source, Level level, const Site& sink);
  void mark_liveness(Stamp writer, Level level, Site& reader);

  /// A step must not hide that something else in its loop wrote the induction variable.
  bool replaces(const Site& site, Stamp writer) const {
    return !site.is_step || !writer || contexts_.site_of(writer).is_step ||
           timeline_.level_of(writer) < timeline_.depth();
  }

  /// Before stamps change or contexts become recursive.
  void end_streaks();

  const Edges& edges() {
    end_streaks();
    return edges_;
  }

 private:
  struct alignas(64) Streak {
    Word first = 0;  // of the sources' stamps
    Word length = 0;
    std::uint64_t serial = 0;  // it lasts for this iteration of the loop at `level`
    Index sink = 0;
    Level level : 31 = 0;
    bool marks_live_out : 1 = false;
    Edge* edge = nullptr;
    std::int64_t distance = 0;
    std::uint64_t pairs = 0;  // not yet in the edge
    std::uint64_t region_pairs = 0;
  };

  Edge* count_near(Stamp source, const Site& sink);
  Edge* count_far(Stamp source, Site& sink, Streak& streak);
  void start(Streak& streak, Stamp source, Level level, const Relation& relation);
  static void end(Streak& streak);

  Edge* edge_of(Stamp source, Level level, const Site& sink, const Relation& relation);
  void add_pair(Edge& edge, Stamp source, const Relation& relation);
  /// Returns whether other writes of that site and level could mark more.
  bool mark_live_out(Stamp writer, Level level);

  const Contexts& contexts_;
  Timeline& timeline_;
  Edges edges_;
  std::array<Streak, 1024> streaks_;
  std::vector<std::int64_t> first_distance_;
  std::vector<std::int64_t> last_distance_;
};

}  // namespace tbda::engine
