// The open loops, and enough of the closed ones to tell the iteration vector of any earlier access.
//
// An access keeps only its `Time`: a segment and an offset. A segment is a stretch of one loop
// invocation, and names the time in the loop around at which that invocation began, so segments
// form a tree. They are numbered in the order in which they start. Hence an access lies in an open
// invocation exactly if its segment is no older than the invocation's first one, and the carrier of
// a pair is found by comparing numbers; only distances need a walk up the tree.
//
//   for (i = 0; i < 2; i++)        segment 2, in the run's own segment 1
//     for (j = 0; j < 3; j++)      segment 3 at time (2, 0), and segment 4 at time (2, 1)
//       a[j] += 1;
//
// At time (4, 2) the last write of a[2] has time (3, 2). That is older than the open invocation of
// j, which starts at 4, and not than that of i. So i carries the pair, and the parent of segment 3
// gives the distance (1, 0).
//
// An alias is a segment that stands for another's iteration. It makes stamps differ where one site
// runs twice in an iteration, and tells the time after the start of a region from the time before.
// Where recursion leads back out of open loops, the alias is a fold: besides the true time around
// it, it names that of the innermost loop that is left on the folded path.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/engine/context/contexts.h"
#include "runtime/engine/shadow/prefetch.h"
#include "runtime/engine/time/growing_array.h"
#include "runtime/engine/time/renumbering.h"
#include "runtime/engine/time/stamp.h"

namespace tbda::engine {

struct alignas(64) OpenLoop {
  // Each of these three is the start of a segment.
  Time start;
  Time inner_start;                     // the segments from here on began in the current iteration
  Time open_inner_start = end_of_time;  // of the open loop within it
  Time iteration_time;
  Time now;  // `iteration_time` or an alias of it
  std::int64_t iteration = 0;
  std::uint64_t iteration_serial = 0;  // unique among its context's, from the second iteration on
  std::uint32_t context_id = none >> 1;
  std::uint32_t recursion = 0;          // how many invocations of its context are open around it
  std::int64_t previous_iteration = 0;  // the last that could have segments inside
  std::uint64_t longest_iteration = 0;  // in work, of those that have ended
  Context* context = nullptr;
  SegmentId previous_inner_segment = 0;  // the first that began in `previous_iteration`
  SegmentId previous_segment = 0;
  SegmentId rewound_segment = 0;  // that of the latest iteration before `Timeline::rewind`
  Level outer = 0;                // the loop around it on the folded path
  Level shadowed = 0;             // the latest open invocation of its context around it
  bool is_reentry = false;
  bool has_history = false;         // in `Repetitions`
  bool is_recorded = false;         // by the `Distributor`
  std::uint64_t landmark_work = 0;  // from then on the interpreter stops between its iterations
  std::int64_t watched_from = 0;    // its first iteration that starts in the open window

  OpenLoop() = default;
  // For an aggregate of this size, GCC would first clear all bytes with a slow instruction.
  OpenLoop(Context& loop, Time first, std::uint64_t serial)
      : start(first),
        inner_start(Time::at(first.segment() + 1)),
        iteration_time(first),
        now(first),
        iteration_serial(serial),
        context_id(loop.id),
        recursion(loop.open_invocations),
        context(&loop),
        shadowed(loop.latest_level),
        landmark_work(std::max(serial + loop.landmark_delay, loop.quiet_until)) {}

  /// If the current one ended when so much work was done.
  std::uint64_t longest_iteration_at(std::uint64_t work) const {
    return std::max(longest_iteration, work - iteration_serial);
  }

  /// Of the iterations of its context that have ended.
  std::uint64_t mean_work() const {
    return (context->counts.work + iteration_serial - context->work_before) /
           std::max<std::uint64_t>(context->counts.iterations + iteration, 1);
  }

  /// For a time in this invocation: whether it is of an earlier iteration.
  bool carries(Time time) const { return (time < inner_start) & (time != iteration_time); }

  // For any time: whether this is the innermost open loop that holds it, and if so carries it.
  bool holds_earlier(Time time) const {
    return time >= start && time < inner_start && time != iteration_time;
  }
  bool holds_at_present(Time time) const {
    return time >= inner_start ? time < open_inner_start : time == iteration_time;
  }
};
static_assert(sizeof(OpenLoop) == 128);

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
  const OpenLoop& loop(Level level) const { return loops_[level]; }
  const OpenLoop& innermost() const { return *top_; }
  OpenLoop& innermost() { return *top_; }
  std::span<OpenLoop> open_loops() { return {loops_.data() + 1, depth()}; }
  std::size_t segment_count() const { return segments_.size(); }

  void enter_loop(Context& context, bool is_reentry, std::uint64_t serial);
  /// At most to the start of the next segment. `serial` is the work so far, and `first_end` what it
  /// was when the first of the iterations ended, which is no shorter than the others.
  void advance(std::uint32_t iterations, std::uint64_t serial, std::uint64_t first_end) {
    OpenLoop& loop = *top_;
    loop.longest_iteration = loop.longest_iteration_at(first_end);
    loop.previous_iteration = loop.iteration;
    loop.iteration += iterations;
    loop.iteration_serial = serial;
    if (iterations == iterations_left() || loop.iteration_time < region_.start) {
      start_segment();
    } else {
      loop.iteration_time.bits += iterations;
    }
    loop.now = loop.iteration_time;
    loop.previous_inner_segment = std::exchange(loop.inner_start, next_segment()).segment();
  }
  /// In the innermost loop's segment, the current one included.
  std::uint32_t iterations_left() const { return segment_length - top_->iteration_time.offset(); }
  void leave_loop(bool current_iteration_counts);

  // These are for the very start of an iteration of the innermost loop.

  /// Lets it begin a segment.
  void cut();
  /// Renumbers the iterations from one that begins a segment, as if more had come before it.
  void insert_iterations(std::int64_t before, std::int64_t count, std::uint64_t work);

  // Iterations can run twice, for two kinds of accesses that have no pairs with each other:
  // `split`, the first pass, `rewind`, the second pass, and `rejoin`. Each pass then has segments
  // of its own for the same iterations. If the loop ends with them, both hold its last iteration.
  void split() { other_region_ = region_; }
  void rewind(std::int64_t iteration, std::uint64_t serial);
  void rejoin();

  /// Whether the iteration under way is so far like those that `seek` stands for.
  bool can_seek() const {
    return top_ != loops_.data() && top_->inner_start == next_segment() && top_->recursion == 0;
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
  bool is_since_region_start(Time time) const { return region_.holds(time); }

  /// Nothing that came before the present is remembered. `context` is where control is now.
  void move_horizon(const Context& context);
  /// The time of no access becomes the horizon: the start of the run, or of the window.
  Time or_horizon(Time time) const { return time.bits != 0 ? time : horizon_; }

  /// The innermost open invocation that holds the time, which must be that of some access.
  [[gnu::always_inline]] const OpenLoop& loop_of(Time time) const {
    if (is_deep_) [[unlikely]] {
      return search_loop(time);
    }
    return walk_to_loop_of(time);
  }
  /// The same, unless it `is_deep`.
  [[gnu::always_inline]] const OpenLoop& walk_to_loop_of(Time time) const {
    const OpenLoop* loop = top_;
    while (loop->start > time) --loop;
    return *loop;
  }
  const OpenLoop& loop_of_writer(Stamp writer) const { return loop_of(or_horizon(writer.time())); }
  /// Any time will do.
  void prefetch(Time time) const {
    fetch_line(std::bit_cast<void*>(std::bit_cast<Word>(segments_.data()) +
                                    time.segment() * sizeof(Segment)));
  }
  bool is_deep() const { return is_deep_; }
  Level level_of(const OpenLoop& loop) const { return &loop - loops_.data(); }

  // These take the time's loop.

  /// The distance is valid until the next call.
  Relation relate(Time time, const OpenLoop& loop) {
    if (!loop.carries(time)) return {loop.context, nullptr, {}};
    if (time.segment() != loop.iteration_time.segment()) return relate_far(time, loop);
    distance_[0] = loop.iteration_time.bits - time.bits;
    return {loop.context, &loop, {distance_.data(), 1}};
  }

  /// The same without recursion, where the caller knows how many loops within that one held the
  /// time, and the length of the distance.
  std::span<const std::int64_t> distance_in_nest(Time time, const OpenLoop& loop,
                                                 std::uint32_t inner_loops, std::uint32_t length) {
    const Segment* const segments = segments_.data();
    const auto climb = [&] {
      if (segments[time.segment()].is_alias()) time = segments[time.segment()].parent();
      const Segment& segment = segments[time.segment()];
      return segment.iteration(std::exchange(time, segment.parent()));
    };
    for (; inner_loops >= length; --inner_loops) climb();
    const OpenLoop* shared = &loop + length;
    for (std::int64_t* entry = distance_.data() + length; shared != &loop;)
      *--entry = (--shared)->iteration - climb();
    return {distance_.data(), length};
  }

  /// The first entry of the distance, if the loop carries the time.
  [[gnu::always_inline]] std::int64_t iterations_since(Time time, const OpenLoop& loop) const {
    if (share_segment(time.bits, loop.iteration_time.bits))
      return loop.iteration_time.bits - time.bits;
    if (time.segment() >= loop.previous_inner_segment)
      return loop.iteration - loop.previous_iteration;
    const Segment* segment = &segments_[time.segment()];
    while (segment->parent() >= loop.start) {
      time = segment->parent();
      segment = &segments_[time.segment()];
    }
    return loop.iteration - segment->iteration(time);
  }

  /// Whether the loop is the innermost around the time.
  bool is_directly_in(Time time, const OpenLoop& loop) const;

  /// Marks the loops that held a write and have ended, now that it is read; at least those whose
  /// bits are `wanted`. Of the innermost of those, it returns the **part** that held the write: its
  /// segment, at offset 1 for the last iteration and 0 for the others.
  Time mark_live_out(Time time, const OpenLoop& loop, format::Site& writer,
                     std::uint64_t wanted = ~std::uint64_t{0}) const {
    Time part;
    for (std::uint64_t bit = 1; time >= loop.start && bit <= wanted;) {
      const Segment& segment = segments_[time.segment()];
      if (segment.is_alias()) {
        time = segment.folded_parent();
        continue;
      }
      if (segment.parent() < loop.start) break;
      const bool is_last = time.offset() >= segment.last_from;
      (is_last ? writer.live_out_last : writer.live_out_earlier) |= bit;
      if (bit == (wanted & -wanted)) part = Time::at(time.segment(), is_last ? 1 : 0);
      bit = std::max(bit, bit << 1);
      time = segment.parent();
    }
    return part;
  }

  /// The site's stamps in the same part of its own loop, which has ended.
  StampRange stamps_in_part_of(Stamp stamp) const {
    const Word start = stamp.bits - stamp.time().offset();
    const Word last_from = segments_[stamp.time().segment()].last_from;
    return stamp.time().offset() < last_from
               ? StampRange{start, last_from}
               : StampRange{start + last_from, segment_length - last_from};
  }

  /// The liveness bits of the loops on the current path that began inside that one.
  std::uint64_t loops_inside(const OpenLoop& loop) const {
    const Level level = level_of(loop);
    std::uint32_t count = 0;
    for (Level at = home_; at > level && count < 64; at = loops_[at].outer) ++count;
    return count == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
  }

  /// The same for those above one level, and up to another.
  std::uint64_t loops_between(Level outer, Level inner) const {
    std::uint64_t bits = 0;
    std::uint64_t bit = 1;
    for (Level at = home_; at > outer; at = loops_[at].outer, bit = std::max(bit, bit << 1)) {
      if (at <= inner) bits |= bit;
    }
    return bits;
  }

  /// For debugging: a line for each segment, and whether they are in order.
  std::string describe_segments() const;
  bool is_consistent() const;

  /// Given the segments that stamps name, drops those that nothing needs and ends the marking.
  void compact(Renumbering& renumbering);

 private:
  static constexpr SegmentId root_segment = 1;
  static constexpr Level deep = 16;
  static constexpr Index alias = Contexts::limit;
  static constexpr Index fold = Contexts::limit + 1;

  struct Segment {
    Word parent_bits : time_bits;
    Word context : 64 - time_bits;  // or `alias` or `fold`
    Word last_from : 16;            // the offset of the invocation's last iteration, or more
    // Of a loop, the number of its first iteration. Of a fold, its folded parent.
    Word value : 48;

    Time parent() const { return {parent_bits}; }
    bool is_alias() const { return context >= alias; }
    Time folded_parent() const { return {context == fold ? value : parent_bits}; }
    std::int64_t iteration(Time time) const { return value + time.offset(); }
  };
  static_assert(sizeof(Segment) == 16);

  /// The time since the latest start of a region. Two passes each give a part of it.
  struct RegionTime {
    Time start;  // zero until one has started
    Time first_part_end = {};
    Time last_part_start = end_of_time;

    bool holds(Time time) const {
      return (time >= last_part_start) | (time < first_part_end && time >= start);
    }
  };

  struct Iteration {
    Index context;
    std::int64_t number;
  };

  Time next_segment() const { return {segments_.size() << offset_bits}; }
  Time add_segment(Time parent, Index context, Word value) {
    const Time start = next_segment();
    segments_.push_back({parent.bits, context, segment_length, value});
    return start;
  }
  void start_segment();
  void add_alias();
  const OpenLoop& search_loop(Time time) const;
  Relation relate_far(Time time, const OpenLoop& carrier);

  GrowingArray<Segment, std::size_t{1} << segment_bits> segments_;
  std::vector<OpenLoop> loops_;
  OpenLoop* top_ = nullptr;
  bool is_deep_ = false;  // too deep to walk through the open loops
  Level home_ = 0;        // the innermost loop on the folded path
  Time horizon_ = Time::at(root_segment);
  RegionTime region_;
  RegionTime other_region_;  // for the pass that is not running
  std::vector<Iteration> trail_;
  std::vector<std::int64_t> distance_;
};

}  // namespace tbda::engine
