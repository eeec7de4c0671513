// Counts pairs of accesses into their edges, and into the liveness facts of their sites.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/context/contexts.h"
#include "runtime/engine/edges/edge_cache.h"
#include "runtime/engine/edges/edges.h"
#include "runtime/engine/sampling/focus.h"
#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

class PairCounter {
 public:
  PairCounter(const Contexts& contexts, Timeline& timeline, const Focus& focus)
      : contexts_(contexts), timeline_(timeline), focus_(focus) {}

  // The sink runs now.

  /// A read's source is the last write, and may be no access. It is likely to be like the one
  /// before in its `series`, 0 or 1.
  [[gnu::always_inline]] Edge& count(Stamp source, Site& sink, unsigned series = 0) {
    const CachedEdge& guess = *sink.cached_edges.guesses[series];
    if (guess.marked.holds(source)) [[likely]] {
      const Time time = timeline_.or_horizon(source.time());
      const OpenLoop& loop = timeline_.loop(guess.level);
      if (!guess.is_carried) {
        if (loop.holds_at_present(time)) return tally_pair(guess, source);
      } else if (loop.holds_earlier(time)) {
        return tally_marked(guess, source, sink, loop);
      }
    }
    return count_unexpected(source, sink, series);
  }
  /// For a caller that knows the source's loop.
  [[gnu::always_inline]] Edge& count(Stamp source, Site& sink, const OpenLoop& loop,
                                     bool is_carried) {
    return tally(look_up(source, sink, loop, is_carried), source, sink, loop);
  }

  /// The same for each source in turn, with the sink an iteration later each time.
  void count_run(StampRun sources, std::uint32_t size, Site& sink);

  // The two halves of a count, for where a read has more sources than the last write.
  Edge& count_pair(Stamp source, const OpenLoop& loop, const Site& sink);
  void mark_liveness(Stamp writer, const OpenLoop& loop, Site& reader);

  /// The site writes now. The value that it replaces was last read within `read_in`.
  [[gnu::always_inline]] void mark_replacement(Stamp writer, const OpenLoop& read_in, Site& site) {
    if (writer.time() >= read_in.start) return;
    const std::pair levels(timeline_.level_of(timeline_.loop_of_writer(writer)),
                           timeline_.level_of(read_in));
    if (levels == site.replaced && !site.context->is_recursive) return;
    site.replaced = levels;
    site.counts.replaces_live_in |= timeline_.loops_between(levels.first, levels.second);
  }

  /// A step must not hide that something else in its loop wrote the induction variable.
  bool replaces(const Site& site, Stamp writer) const {
    return !site.is_step || !writer || contexts_.site_of(writer).is_step ||
           &timeline_.loop_of(writer.time()) != &timeline_.innermost();
  }

  bool is_reported(const Edge& edge) const { return &edge != &no_edge_; }

  EdgeCache& cache() { return cache_; }

  const Edges& edges() const { return edges_; }
  Edges& edges() { return edges_; }

 private:
  using Length = CachedEdge::Length;

  [[gnu::always_inline]] CachedEdge& look_up(Stamp source, Site& sink, const OpenLoop& loop,
                                             bool is_carried) {
    const Word key = (source.bits & ~time_mask) | 2 * Word{loop.context_id} | (is_carried ? 1 : 0);
    CachedEdge* known = EdgeCache::find(sink.cached_edges, key);
    return known != nullptr ? *known : add_to_cache(key, source, sink, loop);
  }

  [[gnu::always_inline]] Edge& tally(CachedEdge& entry, Stamp source, Site& sink,
                                     const OpenLoop& loop) {
    if (!entry.marked.holds(source)) [[unlikely]] {
      mark_liveness(entry, source, sink, loop);
    }
    return tally_marked(entry, source, sink, loop);
  }
  [[gnu::always_inline]] Edge& tally_marked(const CachedEdge& entry, Stamp source, Site& sink,
                                            const OpenLoop& loop) {
    if (entry.distance == Length::zero) return tally_pair(entry, source);
    if (entry.distance != Length::one) return tally_in_nest(entry, source, sink, loop);
    Edge& edge = tally_pair(entry, source);
    edge.count_iteration(loop.iteration_serial);
    edge.distances.add_short(timeline_.iterations_since(source.time(), loop));
    return edge;
  }
  [[gnu::always_inline]] Edge& tally_pair(const CachedEdge& entry, Stamp source) {
    entry.edge->add_pairs(1, timeline_.is_since_region_start(source.time()));
    return *entry.edge;
  }
  Edge& tally_in_nest(const CachedEdge& entry, Stamp source, Site& sink, const OpenLoop& loop);
  Edge& count_unexpected(Stamp source, Site& sink, unsigned series);

  [[gnu::cold]] CachedEdge& add_to_cache(Word key, Stamp source, Site& sink, const OpenLoop& loop);
  Edge& edge_of(Stamp source, const OpenLoop& loop, const Site& sink, const Relation& relation);
  void mark_liveness(CachedEdge& entry, Stamp writer, Site& reader, const OpenLoop& loop);

  const Contexts& contexts_;
  Timeline& timeline_;
  const Focus& focus_;
  Edges edges_;
  Edge no_edge_;  // takes the pairs that are not reported
  EdgeCache cache_;
  std::vector<std::int64_t> first_distance_;
  std::vector<std::int64_t> last_distance_;
};

}  // namespace tbda::engine
