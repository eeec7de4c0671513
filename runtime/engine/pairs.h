// Counts a pair of accesses into its edge and into the liveness facts of its sites.
#pragma once

#include <cstdint>

#include "runtime/engine/contexts.h"
#include "runtime/engine/edges.h"
#include "runtime/engine/timeline.h"

namespace tbda::engine {

/// The access that is running.
struct Sink {
  Site& site;
  std::uint64_t serial;  // unique in the run, and not zero
};

class PairCounter {
 public:
  PairCounter(const Contexts& contexts, Timeline& timeline)
      : contexts_(contexts), timeline_(timeline) {}

  void count(Stamp source, Level level, const Sink& sink) {
    if (is_stepping(source, level, sink.site)) return;
    const Relation relation = timeline_.relate(source.time(), level);
    Edge& edge = edges_.find(source.site(), sink.site.id, relation);
    ++edge.count;
    edge.count_sink(sink.serial);
    edge.region_count += timeline_.is_since_region_start(source.time()) ? 1 : 0;
    if (relation.carrier == nullptr) return;
    edge.count_iteration(*relation.carrier);
    edge.distances.add(relation.distance, 1);
  }

  /// `writer` may be no access, whose level is 0.
  void mark_liveness(Stamp writer, Level level, Site& reader) {
    if (level < timeline_.depth()) reader.counts.live_in |= timeline_.loops_inside(level);
    if (writer && writer.time() != timeline_.loop(level).iteration_time) {
      timeline_.mark_live_out(writer.time(), level, contexts_.site_of(writer).counts);
    }
  }

  /// A step must not hide that something else in its loop wrote the induction variable.
  bool replaces(const Site& site, Stamp writer) const {
    return !site.is_step || !writer || contexts_.site_of(writer).is_step ||
           timeline_.level_of(writer.time()) < timeline_.depth();
  }

  const Edges& edges() const { return edges_; }

 private:
  /// Whether one end steps an induction variable of an invocation that holds the other end too.
  bool is_stepping(Stamp source, Level level, const Site& sink) const {
    return (sink.is_step && level == timeline_.depth()) ||
           (contexts_.site_of(source).is_step && timeline_.is_in_open_loop(source.time(), level));
  }

  const Contexts& contexts_;
  Timeline& timeline_;
  Edges edges_;
};

}  // namespace tbda::engine
