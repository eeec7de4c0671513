#include "runtime/engine/pairs.h"

#include <algorithm>

namespace tbda::engine {

inline Edge* PairCounter::edge_of(Stamp source, Level level, const Site& sink,
                                  const Relation& relation) {
  if (!source || (sink.is_scalar() && relation.carrier == nullptr)) return nullptr;
  // Neither end may step an induction variable of an invocation that holds the other end too.
  if (sink.is_step && level == timeline_.depth()) return nullptr;
  if (contexts_.site_of(source).is_step && timeline_.is_in_open_loop(source.time(), level)) {
    return nullptr;
  }
  return &edges_.find(source.site(), sink.id, relation);
}

inline void PairCounter::add_pair(Edge& edge, Stamp source, const Relation& relation) {
  edge.add_pairs(1, timeline_.is_since_region_start(source.time()) ? 1 : 0);
  if (relation.carrier == nullptr) return;
  edge.count_iteration(*relation.carrier);
  edge.distances.add(relation.distance, 1);
}

Edge* PairCounter::count_pair(Stamp source, Level level, const Site& sink) {
  const Relation relation = timeline_.relate(source.time(), level);
  Edge* edge = edge_of(source, level, sink, relation);
  if (edge != nullptr) add_pair(*edge, source, relation);
  return edge;
}

bool PairCounter::mark_live_out(Stamp writer, Level level) {
  Site& site = contexts_.site_of(writer);
  const Context* open = timeline_.loop(level).context;
  if (open == nullptr || !open->is_recursive) {
    const std::uint32_t ended = site.context->loop_depth - (open != nullptr ? open->loop_depth : 0);
    const std::uint64_t marked = site.counts.live_out_last & site.counts.live_out_earlier;
    if (static_cast<std::uint32_t>(std::countr_one(marked)) >= ended) return false;
  }
  timeline_.mark_live_out(writer.time(), level, site.counts);
  return true;
}

void PairCounter::mark_liveness(Stamp writer, Level level, Site& reader) {
  if (level < timeline_.depth()) reader.counts.live_in |= timeline_.loops_inside(level);
  if (writer) mark_live_out(writer, level);
}

[[gnu::flatten]] Edge* PairCounter::count_near(Stamp source, const Site& sink) {
  const OpenLoop& loop = timeline_.innermost();
  const std::int64_t distance = loop.now.bits - source.time().bits;
  const Relation relation{loop.context, distance != 0 ? &loop : nullptr, {&distance, 1}};
  Edge* edge = edge_of(source, timeline_.depth(), sink, relation);
  if (edge != nullptr) add_pair(*edge, source, relation);
  return edge;
}

Edge* PairCounter::count_far(Stamp source, Site& sink, Streak& streak) {
  const Level level = timeline_.level_of(source);
  if (!sink.is_write) mark_liveness(source, level, sink);
  const Relation relation = source ? timeline_.relate(source.time(), level) : Relation{};
  Edge* edge = edge_of(source, level, sink, relation);
  if (edge != nullptr) add_pair(*edge, source, relation);

  // Without recursion, the sites alone decide which loops the two ends have around them.
  const Context* open = timeline_.loop(level).context;
  if (open != nullptr && open->is_recursive) return edge;
  if (relation.carrier != nullptr &&
      (level == timeline_.depth() || relation.distance.size() > 1 || sink.context->is_recursive ||
       contexts_.site_of(source).context->is_recursive)) {
    return edge;
  }
  start(streak, source, level, relation);
  streak.sink = sink.id;
  streak.edge = edge;
  streak.marks_live_out = source && !sink.is_write;
  return edge;
}

void PairCounter::start(Streak& streak, Stamp source, Level level, const Relation& relation) {
  end(streak);
  const OpenLoop& loop = timeline_.loop(level);
  const SegmentId segment = source.time().segment();
  const auto cover = [&](SegmentId begin, SegmentId end) {
    streak.first = Stamp::of(source.site(), Time::at(begin)).bits;
    streak.length = Time::at(end - begin).bits;
  };
  streak.level = level;
  streak.serial = loop.iteration_serial;
  streak.distance = relation.carrier != nullptr ? relation.distance[0] : 0;
  if (segment >= loop.first_inner_segment) {
    cover(loop.first_inner_segment, timeline_.end_of(level));
  } else if (!source || contexts_.site_of(source).context->innermost_loop == loop.context) {
    streak.first = source.bits;
    streak.length = 1;
  } else if (streak.distance == 1) {
    cover(loop.previous_inner_segment, loop.first_inner_segment);
  } else {
    cover(segment, segment + 1);
  }
}

void PairCounter::end(Streak& streak) {
  if (streak.pairs > 0 && streak.edge != nullptr) {
    streak.edge->add_pairs(streak.pairs, streak.region_pairs);
    if (streak.distance != 0) streak.edge->distances.add({&streak.distance, 1}, streak.pairs);
  }
  streak.length = streak.pairs = streak.region_pairs = 0;
}

void PairCounter::end_streaks() { std::ranges::for_each(streaks_, end); }

void PairCounter::count_run(StampRun sources, std::uint32_t size, Site& sink) {
  if (size == 1 || !sources.first) {
    if (sources.first || !sink.is_write) count(sources.first, sink);
    return;
  }
  const Level level = timeline_.level_of(sources.first);
  const Stamp last = sources.at(size - 1);
  const std::uint32_t offset = timeline_.now().offset();

  timeline_.seek(offset + size - 1);
  const Relation at_end = timeline_.relate(last.time(), level);
  last_distance_.assign(at_end.distance.begin(), at_end.distance.end());
  timeline_.seek(offset);
  const Relation relation = timeline_.relate(sources.first.time(), level);

  if (relation.carrier != at_end.carrier) {
    // A distance that changes evenly can be zero only at an end.
    const std::uint32_t part = relation.carrier == nullptr ? 1 : size - 1;
    count_run(sources, part, sink);
    timeline_.seek(offset + part);
    count_run(sources.from(part), size - part, sink);
    timeline_.seek(offset);
    return;
  }

  if (!sink.is_write) {
    mark_liveness(sources.first, level, sink);
    mark_live_out(last, level);
  }
  Edge* edge = edge_of(sources.first, level, sink, relation);
  if (edge == nullptr) return;
  edge->add_pairs(size, timeline_.is_since_region_start(last.time()) ? size : 0);
  if (relation.carrier == nullptr) return;
  if (level == timeline_.depth()) {
    edge->carrier_iterations += size;
  } else {
    edge->count_iteration(*relation.carrier);
  }
  first_distance_.assign(relation.distance.begin(), relation.distance.end());
  edge->distances.add_line(first_distance_, last_distance_, size);
}

}  // namespace tbda::engine
