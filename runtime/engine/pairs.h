// Counts pairs of accesses into their edges, and into the liveness facts of their sites.
//
// Without recursion the two sites, the innermost open loop that holds the source, and whether that
// loop carries it, settle everything about a pair but its distance. A route keeps that answer.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/engine/contexts.h"
#include "runtime/engine/edges.h"
#include "runtime/engine/focus.h"
#include "runtime/engine/timeline.h"

namespace tbda::engine {

class PairCounter {
 public:
  PairCounter(const Contexts& contexts, Timeline& timeline, const Focus& focus)
      : contexts_(contexts), timeline_(timeline), focus_(focus) {}

  /// The sink runs now. A read's source is the last write, and may be no access.
  [[gnu::always_inline]] Edge& count(Stamp source, Site& sink) {
    const OpenLoop& loop = timeline_.loop_of(source.time());
    const bool is_carried = loop.carries(source.time());
    Route& route = route_of(source, sink, loop, is_carried);
    if (route.marks_liveness && route.marked != source) mark_liveness(route, source, sink, loop);
    if (route.varies) [[unlikely]] {
      return count_pair(source, loop, sink);
    }
    Edge& edge = *route.edge;
    edge.add_pairs(1, timeline_.is_since_region_start(source.time()));
    if (route.distance == Length::zero) return edge;
    edge.count_iteration(loop.iteration_serial);
    if (route.distance == Length::several) {
      edge.distances.add(timeline_.relate(source.time(), loop).distance, 1);
    } else {
      edge.distances.add_short(timeline_.iterations_since(source.time(), loop));
    }
    return edge;
  }

  /// The same for each source in turn, with the sink an iteration later each time.
  void count_run(StampRun sources, std::uint32_t size, Site& sink);

  // The two halves of `count`, for where a read has more sources than the last write.
  Edge& count_pair(Stamp source, const OpenLoop& loop, const Site& sink);
  void mark_liveness(Stamp writer, const OpenLoop& loop, Site& reader);

  /// A step must not hide that something else in its loop wrote the induction variable.
  bool replaces(const Site& site, Stamp writer) const {
    return !site.is_step || !writer || contexts_.site_of(writer).is_step ||
           &timeline_.loop_of(writer.time()) != &timeline_.innermost();
  }

  /// When stamps change or contexts become recursive.
  void forget_routes() { routes_.fill({}); }

  const Edges& edges() const { return edges_; }

 private:
  enum class Length : std::uint8_t { zero, one, several };

  struct Route {
    Word sites = 0;
    std::uint32_t place = 0;
    std::uint8_t ended_loops = 0;  // around the source; marking ends once it has both bits of each
    bool marks_liveness = false;
    bool varies = false;  // through recursion, so the edge must be found for each pair
    Length distance = Length::zero;
    Edge* edge = nullptr;
    Stamp marked = {};  // the latest source that did
  };

  static constexpr unsigned route_bits = 13;

  [[gnu::always_inline]] Route& route_of(Stamp source, Site& sink, const OpenLoop& loop,
                                         bool is_carried) {
    constexpr Word golden_ratio = 0x9e3779b97f4a7c15;
    const Word sites = (source.bits & ~time_mask) | sink.id;
    const std::uint32_t place = 2 * loop.context_id + (is_carried ? 1 : 0);
    Route& route = routes_[(sites + (Word{place} << 16)) * golden_ratio >> (64 - route_bits)];
    if (route.sites != sites || route.place != place) [[unlikely]] {
      route = {sites, place};
      find_route(route, source, sink, loop);
    }
    return route;
  }

  void find_route(Route& route, Stamp source, Site& sink, const OpenLoop& loop);
  Edge& edge_of(Stamp source, const OpenLoop& loop, const Site& sink, const Relation& relation);
  void mark_liveness(Route& route, Stamp writer, Site& reader, const OpenLoop& loop);

  const Contexts& contexts_;
  Timeline& timeline_;
  const Focus& focus_;
  Edges edges_;
  Edge no_edge_;  // takes the pairs that are not reported
  std::array<Route, std::size_t{1} << route_bits> routes_;
  std::vector<std::int64_t> first_distance_;
  std::vector<std::int64_t> last_distance_;
};

}  // namespace tbda::engine
