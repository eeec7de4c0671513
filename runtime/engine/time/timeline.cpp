#include "runtime/engine/time/timeline.h"

#include <new>
#include <utility>

namespace tbda::engine {

Timeline::Timeline() : loops_(1), top_(loops_.data()) {
  add_segment({}, 0, 0);  // the time of no access, so that the run's own segment has a parent
  top_->now = top_->iteration_time = add_segment({}, 0, 0);
  top_->start = top_->now;
}

void Timeline::enter_loop(Context& context, bool is_reentry, std::uint64_t serial) {
  if (context.loop_depth > distance_.size()) {
    trail_.resize(context.loop_depth);
    distance_.resize(context.loop_depth);
  }
  const Time start = add_segment(home_ == depth() ? top_->iteration_time : now(), context.id, 0);
  top_->open_inner_start = start;
  const Level level = depth() + 1;
  if (level == loops_.size()) loops_.emplace_back();
  is_deep_ = level > deep;
  top_ = new (&loops_[level]) OpenLoop(context, start, serial);
  top_->outer = home_;
  top_->is_reentry = is_reentry;
  ++context.open_invocations;
  context.latest_level = home_ = depth();
}

void Timeline::start_segment() {
  OpenLoop& loop = *top_;
  loop.previous_segment = loop.iteration_time.segment();
  const Time parent = segments_[loop.previous_segment].parent();
  loop.iteration_time = add_segment(parent, loop.context->id, loop.iteration);
}

void Timeline::cut() {
  if (top_->iteration_time.offset() == 0) return;
  start_segment();
  top_->now = top_->iteration_time;
  top_->inner_start = next_segment();
}

void Timeline::rewind(std::int64_t iteration, std::uint64_t serial) {
  OpenLoop& loop = *top_;
  loop.rewound_segment =
      loop.iteration_time.offset() > 0 ? loop.iteration_time.segment() : loop.previous_segment;
  loop.iteration = iteration;
  loop.iteration_serial = serial;
  start_segment();
  loop.now = loop.iteration_time;
  loop.inner_start = next_segment();
  loop.previous_inner_segment = loop.inner_start.segment();
  std::swap(region_, other_region_);
  other_region_.first_part_end = loop.now;
}

void Timeline::rejoin() {
  if (region_.start < other_region_.first_part_end) return;  // the iterations start no region
  region_ = {other_region_.start, other_region_.first_part_end, region_.start};
}

void Timeline::insert_iterations(std::int64_t before, std::int64_t count, std::uint64_t work) {
  OpenLoop& loop = *top_;
  for (SegmentId id = segments_.size() - 1; id >= loop.start.segment() && id > loop.rewound_segment;
       --id) {
    Segment& segment = segments_[id];
    if (segment.context != loop.context_id) continue;
    if (segment.iteration({}) < before) break;
    segment.value += count;
  }
  loop.iteration += count;
  loop.previous_iteration += count;
  loop.iteration_serial += work;
}

void Timeline::leave_loop(bool current_iteration_counts) {
  const OpenLoop& loop = *top_;
  const std::int64_t last = loop.iteration - (current_iteration_counts ? 0 : 1);
  for (const SegmentId id :
       {loop.iteration_time.segment(), loop.previous_segment, loop.rewound_segment}) {
    if (id == 0) continue;
    Segment& segment = segments_[id];
    segment.last_from = std::clamp<std::int64_t>(last - segment.iteration({}), 0, segment_length);
  }

  --loop.context->open_invocations;
  loop.context->latest_level = loop.shadowed;
  home_ = loop.outer;
  (--top_)->open_inner_start = end_of_time;
  is_deep_ = depth() > deep;
  if (now() < region_.start) add_alias();
}

void Timeline::add_alias() {
  top_->now = add_segment(top_->iteration_time, home_ == depth() ? alias : fold,
                          loops_[home_].iteration_time.bits);
}

void Timeline::renew(const Context& context) {
  home_ = context.innermost_loop != nullptr ? context.innermost_loop->latest_level : 0;
  add_alias();
}

void Timeline::move_horizon(const Context& context) {
  renew(context);
  horizon_ = now();
}

void Timeline::start_region() {
  add_alias();
  region_ = {.start = now(), .last_part_start = now()};
}

const OpenLoop& Timeline::search_loop(Time time) const {
  if (top_->start <= time) return *top_;
  return std::ranges::upper_bound(loops_.data(), top_, time, {}, &OpenLoop::start)[-1];
}

bool Timeline::is_directly_in(Time time, const OpenLoop& loop) const {
  const Segment* segment = &segments_[time.segment()];
  if (segment->is_alias()) segment = &segments_[segment->parent().segment()];
  return segment->parent() < loop.start;
}

Relation Timeline::relate_far(Time time, const OpenLoop& carrier) {
  // Climb to the carrier. Loops below a fold are never shared, so the trail restarts at each.
  std::size_t length = 0;
  Segment* lower_fold = nullptr;
  Segment* segment = &segments_[time.segment()];
  while (segment->parent() >= carrier.start) {
    if (!segment->is_alias()) {
      trail_[length++] = {static_cast<Index>(segment->context), segment->iteration(time)};
    } else if (segment->context == fold) {
      // What lies between two folds has ended, so later climbs may skip it.
      if (lower_fold != nullptr) lower_fold->parent_bits = segment->parent_bits;
      lower_fold = segment;
      length = 0;
    }
    time = segment->parent();
    segment = &segments_[time.segment()];
  }

  const OpenLoop* shared = &carrier;
  std::int64_t* entry = distance_.data();
  *entry++ = carrier.iteration - segment->iteration(time);
  for (Level level = level_of(carrier); length > 0 && shared != top_; ++level) {
    const Iteration& source = trail_[--length];
    if (shared[1].context_id != source.context || shared[1].outer != level) break;
    *entry++ = (++shared)->iteration - source.number;
  }
  return {shared->context, &carrier, {distance_.data(), entry}};
}

std::string Timeline::describe_segments() const {
  std::string text;
  for (SegmentId id = root_segment + 1; id < segments_.size(); ++id) {
    const Segment& segment = segments_[id];
    text += "segment " + std::to_string(id) + " at " + to_string(segment.parent()) + ": " +
            (segment.is_alias() ? "an alias"
                                : "context " + std::to_string(segment.context) +
                                      " from iteration " + std::to_string(segment.value)) +
            "\n";
  }
  return text;
}

bool Timeline::is_consistent() const {
  for (SegmentId id = root_segment; id < segments_.size(); ++id) {
    if (segments_[id].parent().segment() >= id) return false;
  }
  for (Level level = 1; level <= depth(); ++level) {
    const OpenLoop& loop = loops_[level];
    const Segment& segment = segments_[loop.iteration_time.segment()];
    if (loop.start <= loops_[level - 1].start || segment.context != loop.context_id ||
        segment.iteration(loop.iteration_time) != loop.iteration)
      return false;
  }
  return true;
}

void Timeline::compact(Renumbering& renumbering) {
  const std::span open(loops_.data(), top_ + 1);
  renumbering.keep(0);
  renumbering.keep(horizon_.segment());
  for (const OpenLoop& loop : open) {
    renumbering.keep(loop.now.segment());
    renumbering.keep(loop.iteration_time.segment());
    renumbering.keep(loop.previous_segment);
    renumbering.keep(loop.rewound_segment);
  }
  // Neither loop branches on whether a segment is kept, which follows no pattern.
  for (SegmentId id = segments_.size() - 1; id > 0; --id) {
    const Segment& segment = segments_[id];
    const bool is_kept = renumbering.is_kept(id);
    renumbering.keep_if(is_kept, segment.parent().segment());
    if (segment.context == fold) renumbering.keep_if(is_kept, segment.folded_parent().segment());
  }
  renumbering.count();

  SegmentId kept = 0;
  for (SegmentId id = 0; id < segments_.size(); ++id) {
    Segment segment = segments_[id];
    segment.parent_bits = renumbering(segment.parent()).bits;
    if (segment.context == fold) segment.value = renumbering(segment.folded_parent()).bits;
    segments_[kept] = segment;
    kept += renumbering.is_kept(id) ? 1 : 0;
  }
  segments_.truncate(kept);

  const auto renumber = [&](std::initializer_list<Time*> times) {
    for (Time* time : times) {
      if (*time != end_of_time) *time = renumbering(*time);
    }
  };
  for (OpenLoop& loop : open) {
    renumber(
        {&loop.start, &loop.inner_start, &loop.open_inner_start, &loop.iteration_time, &loop.now});
    for (SegmentId* id :
         {&loop.previous_inner_segment, &loop.previous_segment, &loop.rewound_segment})
      *id = renumbering(*id);
  }
  renumber({&horizon_});
  for (RegionTime* region : {&region_, &other_region_})
    renumber({&region->start, &region->first_part_end, &region->last_part_start});
}

}  // namespace tbda::engine
