#include "runtime/engine/edges/pairs.h"

#include <algorithm>
#include <bit>

namespace tbda::engine {
namespace {

bool is_recursive(const OpenLoop& loop) {
  return loop.context != nullptr && loop.context->is_recursive;
}

}  // namespace

Edge& PairCounter::edge_of(Stamp source, const OpenLoop& loop, const Site& sink,
                           const Relation& relation) {
  if (!source || (sink.is_scalar() && relation.carrier == nullptr)) return no_edge_;
  // Otherwise an unseen write may have come between the two.
  if (!focus_.has_seen_all_of(loop.context)) return no_edge_;
  // Neither end may step an induction variable of an invocation that holds the other end too.
  if (sink.is_step && &loop == &timeline_.innermost()) return no_edge_;
  if (contexts_.site_of(source).is_step && timeline_.is_directly_in(source.time(), loop)) {
    return no_edge_;
  }
  return edges_.find(source.site(), sink.id, relation);
}

Edge& PairCounter::count_pair(Stamp source, const OpenLoop& loop, const Site& sink) {
  const Relation relation = timeline_.relate(source.time(), loop);
  Edge& edge = edge_of(source, loop, sink, relation);
  edge.add_pairs(1, timeline_.is_since_region_start(source.time()));
  if (&edge == &no_edge_ || relation.carrier == nullptr) return edge;
  edge.count_iteration(loop);
  edge.distances.add(relation.distance, 1);
  return edge;
}

Edge& PairCounter::count_unexpected(Stamp source, Site& sink, unsigned series) {
  const Time time = timeline_.or_horizon(source.time());
  const OpenLoop& loop = timeline_.loop_of(time);
  CachedEdge& entry = look_up(source, sink, loop, loop.carries(time));
  if (entry.can_be_guessed) sink.cached_edges.guesses[series] = &entry;
  return tally(entry, source, sink, loop);
}

Edge& PairCounter::tally_in_nest(const CachedEdge& entry, Stamp source, Site& sink,
                                 const OpenLoop& loop) {
  if (entry.distance == Length::varies) return count_pair(source, loop, sink);
  Edge& edge = tally_pair(entry, source);
  edge.count_iteration(loop.iteration_serial);
  edge.distances.add(
      timeline_.distance_in_nest(source.time(), loop, entry.ended_loops, edge.distances.length()),
      1);
  return edge;
}

CachedEdge& PairCounter::add_to_cache(Word key, Stamp source, Site& sink, const OpenLoop& loop) {
  CachedEdge& entry = cache_.add(sink.cached_edges, key);
  const Relation relation = timeline_.relate(timeline_.or_horizon(source.time()), loop);
  entry.edge = &edge_of(source, loop, sink, relation);
  entry.level = timeline_.level_of(loop);
  entry.is_carried = relation.carrier != nullptr;
  if (entry.is_carried && entry.edge != &no_edge_) {
    entry.distance = relation.distance.size() > 1 ? Length::several : Length::one;
  }
  if (source) {
    const Site& origin = contexts_.site_of(source);
    if ((origin.context->is_recursive || sink.context->is_recursive) &&
        (entry.is_carried || origin.is_step || sink.is_step))
      entry.distance = Length::varies;
    entry.ended_loops = origin.context->loop_depth - entry.level;
  }
  // In recursion another loop may be at that level the next time.
  entry.can_be_guessed = !sink.context->is_recursive && entry.distance != Length::varies;
  if (sink.is_write || !source) entry.marked = StampRange::of_site(source.site());
  if (!sink.is_write) mark_liveness(source, loop, sink);
  return entry;
}

void PairCounter::mark_liveness(Stamp writer, const OpenLoop& loop, Site& reader) {
  // A value from before the window may be from before each iteration that started within that.
  const bool is_older = !writer && loop.carries(timeline_.or_horizon({}));
  reader.counts.live_in |=
      timeline_.loops_inside(is_older ? timeline_.loop(timeline_.level_of(loop) - 1) : loop);
  if (writer) timeline_.mark_live_out(writer.time(), loop, contexts_.site_of(writer).counts);
}

void PairCounter::mark_liveness(CachedEdge& entry, Stamp writer, Site& reader,
                                const OpenLoop& loop) {
  if (is_recursive(loop)) return mark_liveness(writer, loop, reader);
  Site& origin = contexts_.site_of(writer);
  const std::uint64_t unsettled =
      entry.ended_loops < 64 ? ~(origin.counts.live_out_last & origin.counts.live_out_earlier) &
                                   ((std::uint64_t{1} << entry.ended_loops) - 1)
                             : ~std::uint64_t{0};
  if (unsettled == 0) {
    entry.marked = StampRange::of_site(writer.site());
    return;
  }
  const Time part = timeline_.mark_live_out(writer.time(), loop, origin.counts, unsettled);
  const StampRange alike = timeline_.stamps_in_part_of(writer);
  // The segments between two in one part of an outer loop lie in that part too.
  const bool extends = std::exchange(entry.marked_part, part) == part && entry.marked.size > 0 &&
                       unsettled % 2 == 0 && !origin.context->is_recursive;
  cache_.mark(entry, extends ? entry.marked.hull_with(alike) : alike);
}

void PairCounter::count_run(StampRun sources, std::uint32_t size, Site& sink) {
  if (size == 1 || !sources.first) {
    if (sources.first || !sink.is_write) count(sources.first, sink);
    return;
  }
  const OpenLoop& loop = timeline_.loop_of(sources.first.time());
  const Stamp last = sources.at(size - 1);
  const std::uint32_t offset = timeline_.now().offset();
  const bool is_carried = loop.carries(sources.first.time());
  timeline_.seek(offset + size - 1);
  const bool changes_carrier = loop.carries(last.time()) != is_carried;
  timeline_.seek(offset);

  if (changes_carrier) {
    // A distance that changes evenly can be zero only at an end.
    const std::uint32_t part = is_carried ? size - 1 : 1;
    count_run(sources, part, sink);
    timeline_.seek(offset + part);
    count_run(sources.from(part), size - part, sink);
    return timeline_.seek(offset);
  }

  CachedEdge& entry = look_up(sources.first, sink, loop, is_carried);
  for (const Stamp end : {sources.first, last}) {
    if (!entry.marked.holds(end)) mark_liveness(entry, end, sink, loop);
  }
  const Relation relation = is_carried ? timeline_.relate(sources.first.time(), loop)
                                       : Relation{loop.context, nullptr, {}};
  Edge& edge =
      entry.distance == Length::varies ? edge_of(sources.first, loop, sink, relation) : *entry.edge;
  edge.add_pairs(size, timeline_.is_since_region_start(last.time()));
  if (!is_carried || &edge == &no_edge_) return;
  if (&loop == &timeline_.innermost()) {
    edge.carrier_iterations += size;
  } else {
    edge.count_iteration(loop);
  }

  first_distance_.assign(relation.distance.begin(), relation.distance.end());
  timeline_.seek(offset + size - 1);
  const Distances::Vector at_end = timeline_.relate(last.time(), loop).distance;
  timeline_.seek(offset);
  last_distance_.assign(at_end.begin(), at_end.end());
  edge.distances.add_line(first_distance_, last_distance_, size);
}

}  // namespace tbda::engine
