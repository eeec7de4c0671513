#include "runtime/engine/bulk/pair_batch.h"

#include <algorithm>

namespace tbda::engine {

void PairBatch::count(Stamp source, std::span<const Range> sinks) {
  const Time time = timeline_.or_horizon(source.time());
  const OpenLoop& loop = timeline_.loop_of(time);
  const Relation relation = timeline_.relate(time, loop);
  const bool is_in_region = timeline_.is_since_region_start(time);
  Site& first = *sinks.front().site;
  if (source.site() == site_ && &loop == loop_ && relation.shared == shared_ &&
      is_in_region == is_in_region_ && std::ranges::equal(relation.distance, distance_)) {
    // Liveness is the one thing that such sources need not share, and one reader marks it.
    counter_.count(source, first, series_);
    ++repeats_;
    return;
  }

  finish();
  const bool is_recursive =
      first.context->is_recursive || (source && contexts_.site_of(source).context->is_recursive);
  site_ = is_recursive ? none : source.site();
  loop_ = &loop;
  shared_ = relation.shared;
  is_in_region_ = is_in_region;
  distance_.assign(relation.distance.begin(), relation.distance.end());
  counter_.count(source, first, series_);
  for (const Range& sink : sinks.subspan(1)) {
    if (!source && sink.site->is_write) continue;
    Edge& edge = counter_.count(source, *sink.site, series_);
    if (counter_.is_reported(edge)) edges_.push_back(&edge);
  }
}

void PairBatch::finish() {
  for (Edge* edge : std::span(edges_).first(repeats_ > 0 ? edges_.size() : 0)) {
    edge->add_pairs(repeats_, is_in_region_);
    if (distance_.empty()) continue;
    edge->distances.add(distance_, repeats_);
    if (loop_ == &timeline_.innermost()) edge->carrier_iterations += repeats_;
  }
  edges_.clear();
  repeats_ = 0;
  site_ = none;
}

}  // namespace tbda::engine
