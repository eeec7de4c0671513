// The open loops, and enough of the closed ones to tell the iteration vector of any earlier access.
//
// An access keeps only its `Time`: a segment and an offset. A segment is a stretch of one loop
// invocation, and names the time in the loop around at which that invocation began, so segments
// form a tree. They are numbered in the order in which they start. Hence an access lies in an open
// invocation exactly if its segment is no older than the invocation's first one, and the carrier of
// a pair is found by comparing numbers; only distances need a walk up the tree.
//
// An alias is a segment that stands for another's iteration. It makes stamps differ where one site
// runs twice in an iteration, and tells the time after the start of a region from the time before.
// Where recursion leads back out of open loops, the alias is a fold: besides the true time around
// it, it names that of the innermost loop that is left on the folded path.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/contexts.h"
#include "runtime/engine/renumbering.h"
#include "runtime/engine/stamp.h"

namespace tbda::engine {

struct OpenLoop {
  SegmentId first_segment = 0;
  SegmentId first_inner_segment = 0;     // this and later ones began in the current iteration
  SegmentId previous_inner_segment = 0;  // the same for the iteration before
  Time iteration_time;
  Time now;  // `iteration_time` or an alias of it
  std::int64_t iteration = 0;
  std::uint64_t iteration_serial = 0;  // no other iteration with an access at its level has it
  Context* context = nullptr;
  SegmentId previous_segment = 0;
  Level outer = 0;              // the loop around it on the folded path
  std::uint32_t recursion = 0;  // how many invocations of its context are open around it
  Level shadowed = 0;           // the latest of those
  bool is_reentry = false;

  /// For a time in this invocation: whether it is of an earlier iteration.
  bool carries(Time time) const {
    return time.segment() < first_inner_segment && time != iteration_time;
  }
};

/// How an earlier access stands to the present.
struct Relation {
  const Context* shared = nullptr;
  const OpenLoop* carrier = nullptr;
  std::span<const std::int64_t> distance;  // from the carrier inwards
};

class Timeline {
 public:
  Timeline();

  Time now() const { return top_->now; }
  Level depth() const { return top_ - loops_.data(); }
  /// Once a loop has ended, its level has another `iteration_serial`.
  const OpenLoop& loop(Level level) const { return loops_[level]; }
  const OpenLoop& innermost() const { return *top_; }
  std::size_t segment_count() const { return segments_.size(); }

  void enter_loop(Context& context, bool is_reentry, std::uint64_t serial);
  /// At most to the start of the next segment.
  void advance(std::uint32_t iterations, std::uint64_t serial) {
    OpenLoop& loop = *top_;
    loop.iteration += iterations;
    loop.iteration_serial = serial;
    if (iterations == iterations_left() || loop.iteration_time.segment() < region_segment_) {
      start_segment();
    } else {
      loop.iteration_time.bits += iterations;
    }
    loop.now = loop.iteration_time;
    loop.previous_inner_segment = loop.first_inner_segment;
    loop.first_inner_segment = segments_.size();
  }
  /// In the innermost loop's segment, the current one included.
  std::uint32_t iterations_left() const { return segment_length - top_->iteration_time.offset(); }
  void leave_loop(bool current_iteration_counts);

  /// Whether the iteration under way is so far like those that `seek` stands for.
  bool can_seek() const {
    return top_->first_inner_segment == segments_.size() && top_->recursion == 0;
  }
  /// Visits another iteration in the innermost loop's segment. Seek back before going on.
  void seek(std::uint32_t offset) {
    const std::int64_t change = std::int64_t{offset} - top_->now.offset();
    top_->iteration += change;
    top_->iteration_serial += change;
    top_->now.bits = top_->iteration_time.bits += change;
  }

  /// Gives what follows new stamps. `context` is where control is now.
  void renew(const Context& context);
  void start_region();
  bool is_since_region_start(Time time) const { return time.segment() > before_region_; }

  /// The innermost open invocation that holds the time.
  Level level_of(Time time) const {
    const SegmentId segment = time.segment();
    const OpenLoop* loop = top_;
    for (int tries = 0; tries < 8; ++tries, --loop) {
      if (loop->first_segment <= segment) return loop - loops_.data();
    }
    const auto* after =
        std::ranges::upper_bound(loops_.data(), loop + 1, segment, {}, &OpenLoop::first_segment);
    return after - 1 - loops_.data();
  }

  /// 0 for no access.
  Level level_of(Stamp stamp) const { return stamp ? level_of(stamp.time()) : 0; }

  // These take the time's level.

  /// The distance is valid until the next call.
  Relation relate(Time time, Level level) {
    const OpenLoop& loop = loops_[level];
    if (!loop.carries(time)) return {loop.context, nullptr, {}};
    if (time.segment() != loop.iteration_time.segment()) return relate_far(time, level);
    distance_[0] = loop.iteration_time.bits - time.bits;
    return {loop.context, &loop, {distance_.data(), 1}};
  }

  /// The first segment of the open loop inside, or of the future.
  SegmentId end_of(Level level) const {
    return level < depth() ? loops_[level + 1].first_segment : segments_.size();
  }

  /// Whether the innermost loop around the time is still open.
  bool is_in_open_loop(Time time, Level level) const;

  /// Marks the loops that held a write and have ended, now that it is read.
  void mark_live_out(Time time, Level level, format::Site& writer) const {
    const SegmentId first = loops_[level].first_segment;
    for (std::uint64_t bit = 1; time.segment() >= first;) {
      const Segment& segment = segments_[time.segment()];
      if (segment.is_alias()) {
        time = segment.folded_parent();
        continue;
      }
      if (segment.parent().segment() < first) return;
      (time.offset() >= segment.last_from ? writer.live_out_last : writer.live_out_earlier) |= bit;
      bit = std::max(bit, bit << 1);
      time = segment.parent();
    }
  }

  /// The liveness bits of the loops on the current path that began inside that level.
  std::uint64_t loops_inside(Level level) const {
    std::uint32_t count = 0;
    for (Level at = home_; at > level && count < 64; at = loops_[at].outer) ++count;
    return count == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
  }

  /// Given the segments that stamps name, drops those that nothing needs and ends the marking.
  void compact(Renumbering& renumbering);

 private:
  static constexpr Index alias = Contexts::limit;
  static constexpr Index fold = Contexts::limit + 1;

  struct Segment {
    Word parent_bits : time_bits;
    Word context : site_bits;  // or `alias` or `fold`
    // Of a loop, the number of its first iteration. Of an alias, its folded parent.
    Word value : 63 - offset_bits;
    Word last_from : offset_bits + 1;  // the offset of the invocation's last iteration, or more

    Time parent() const { return {parent_bits}; }
    bool is_alias() const { return context >= alias; }
    Time folded_parent() const { return {value}; }
    std::int64_t iteration(Time time) const { return value + time.offset(); }
  };
  static_assert(sizeof(Segment) == 16);

  struct Iteration {
    Index context;
    std::int64_t number;
  };

  Time add_segment(Time parent, Index context, Word value);
  void start_segment();
  void add_alias();
  Relation relate_far(Time time, Level level);

  std::vector<Segment> segments_;
  std::vector<OpenLoop> loops_;
  OpenLoop* top_ = nullptr;
  Level home_ = 0;  // the innermost loop on the folded path
  SegmentId region_segment_ = 0;
  SegmentId before_region_ = none;  // the one before that, once a region has started
  std::vector<Iteration> trail_;
  std::vector<std::int64_t> distance_;
};

}  // namespace tbda::engine
