#include "runtime/engine/interpreter.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/repetition/chunk.h"
#include "runtime/engine/sampling/extrapolation.h"
#include "runtime/format/extents.h"

namespace tbda::engine {
namespace {

using abi::Op;
using format::checked_size;
using format::require;

constexpr Word shortest_sweep = 7;  // that is quicker than its accesses one by one

}  // namespace

Interpreter::Interpreter(FunctionLookup lookup, const Options& options)
    : state_(std::move(lookup), options),
      decoder_(options.scripts),
      accesses_(state_.contexts, state_.timeline, state_.shadow, state_.counter, options.pairs),
      collector_(state_.timeline, state_.shadow, state_.stack, state_.counter, options.pairs,
                 options.tuning.spare_segments),
      pairs_(options.pairs) {
  if (options.budget) sampler_.emplace(state_, *options.budget, options.tuning.decision_work);
}

std::optional<std::span<const Word>> Interpreter::run(std::span<const Word> records) {
  const Word* const end = records.data() + records.size();
  const Word* record = records.data();
  lookahead_.restart(record);
  while (record < end && !is_at_landmark_)
    record = execute_up_to(lookahead_.pass(record, end), record, end);
  if (!std::exchange(is_at_landmark_, false)) return std::nullopt;
  return std::span(record, end);
}

void Interpreter::replay(std::span<const Word> records) {
  is_replaying_ = true;
  for (auto rest = run(records); rest;) rest = run(*rest);
  is_replaying_ = false;
}

format::Profile Interpreter::profile(bool is_cut_short) const {
  format::Profile profile;
  profile.pairs = pairs_;
  state_.contexts.store(profile);
  if (pairs_ == format::Pairs::all) {
    for (format::Site& site : profile.sites) site.replaces_live_in = ~Word{0};
  }
  state_.stack.store(
      profile, is_cut_short || interruptions_.has_stopped_the_run() ? Exit::signal : Exit::early);
  profile.gaps = interruptions_.gaps();
  profile.has_peers = has_peers_;
  state_.counter.edges().store(profile);
  state_.regions.store(profile);
  if (state_.focus.is_sampling()) {
    const std::vector<Coverage> coverage =
        store_coverage(state_.contexts, state_.timeline, profile);
    if (sampler_) extrapolate(coverage, profile);
  }
  if (sampler_ && sampler_->has_left_gaps()) {
    profile.gaps.push_back(format::budget_gap());
    std::ranges::sort(profile.gaps);
  }
  return profile;
}

[[gnu::always_inline]] inline void Interpreter::do_chores() {
  collect_if_due();
  consult_sampler();
}

[[gnu::always_inline]] inline void Interpreter::access_scalar(Site& site) {
  require(site.is_scalar(), "scalar");
  accesses_.scalar(site, state_.stack.scalar(site.slot));
}

/// Takes all accesses that follow one another, and returns the next event.
[[gnu::always_inline]] inline const Event* Interpreter::run_accesses(const Event* event,
                                                                     const Word* record) {
  Stack& stack = state_.stack;
  const Event* const end = event + event->accesses;
  stack.end_call();
  if (!state_.focus.is_observing()) [[unlikely]] {
    return end;
  }
  Site* const* const sites = stack.sites_up_to(event->largest_index);
  stack.add_accesses(event->accesses);
  do {
    Site& site = sites[event->index] != nullptr ? *sites[event->index] : stack.site(event->index);
    ++site.counts.executions;
    if (site.is_moving) [[unlikely]] {
      continue;
    }
    event->op == Op::access ? accesses_.memory(site, event->operand(record, 0))
                            : access_scalar(site);
  } while (++event != end);
  return end;
}

[[gnu::always_inline]] inline void Interpreter::execute(const Event& event, const Word* record) {
  const Index index = event.index;
  const auto operand = [&](unsigned number) { return event.operand(record, number); };
  const auto function = [&] { return abi::index_of(event.head(record)); };
  switch (event.op) {
    case Op::access:
    case Op::scalar:
    case Op::script:
    case Op::openmp:
      return;  // these never come here
    case Op::access_bytes:
      return access_bytes(index, operand(0), checked_size(operand(0), operand(1)));

    case Op::loop_enter:
      if (sampler_) sampler_->approach(state_.stack.known_loop(index));
      state_.stack.enter_loop(index);
      return do_chores();
    case Op::loop_next:
      state_.stack.advance(index);
      return do_chores();
    case Op::loop_reenter:
      return state_.stack.enter_loop(index, true);
    case Op::loop_done:
      return state_.stack.leave_loop(index, Exit::top_test);
    case Op::loop_last:
      return state_.stack.leave_loop(index, Exit::bottom_test);
    case Op::loop_break:
      return state_.stack.leave_loop(index, Exit::early);
    case Op::repeat:
      state_.stack.repeat();
      return do_chores();

    case Op::call:
      return state_.stack.call(index, std::nullopt);
    case Op::call_indirect:
      return state_.stack.call(index, operand(0));
    case Op::enter:
      state_.stack.enter(function(), operand(0), operand(1));
      return notice_recursion();
    case Op::leave:
      state_.stack.leave();
      return do_chores();
    case Op::resume:
      state_.stack.resume(function(), operand(0), operand(1),
                          interruptions_.is_in_handler() ? Exit::signal : Exit::early);
      interruptions_.resume();
      do_chores();
      return notice_recursion();

    case Op::token:
      return state_.stack.set_token(operand(0));

    case Op::local:
    case Op::stack_allocate:
      return state_.stack.add_local(operand(0), checked_size(operand(0), operand(1)));
    case Op::forget:
      return state_.shadow.forget(operand(0), checked_size(operand(0), operand(1)));
    case Op::allocate:
      heap_[operand(0)] = checked_size(operand(0), operand(1));
      return state_.shadow.forget(operand(0), operand(1));
    case Op::adopt:
      heap_[operand(0)] = checked_size(operand(0), operand(1));
      return;
    case Op::release:
      return release(index, operand(0));
    case Op::reallocate:
      ++state_.irregularities;
      return reallocate(operand(0), operand(1), checked_size(operand(1), operand(2)));

    case Op::region:
      require(state_.stack.body().notes != nullptr, "region");
      if (!is_replaying_) state_.regions.start(state_.stack.body(), index);
      state_.timeline.start_region();
      return do_chores();
    case Op::parameter:
      if (!is_replaying_) state_.regions.report(index, static_cast<std::int64_t>(operand(0)));
      return;

    case Op::range:
      references_.push_back(index);
      return ranges_.push_back({nullptr, operand(0), static_cast<std::int64_t>(operand(1))});
    case Op::sweep:
      return sweep(index, operand(0));

    case Op::interrupt:
      ++state_.irregularities;
      return interruptions_.start_handler(index);
    case Op::interrupt_end:
      return interruptions_.end_handler();
    case Op::death:
      ++state_.irregularities;
      return interruptions_.die(index);

    case Op::shared:
      return mark_last_writers(operand(0), checked_size(operand(0), operand(1)));
    case Op::peers:
      has_peers_ = true;
      return;

    case Op::accesses_off:
    case Op::accesses_on:
      require(sampler_.has_value(), "event");
      state_.regions.end_reports();
      return sampler_->note_supply(event.op == Op::accesses_on);

    case Op::pause:
    case Op::unpause:
      ++state_.irregularities;
      state_.focus.pause(event.op == Op::pause);
  }
}

/// Returns the first record that starts there or later, or else the one after a landmark.
[[gnu::noinline]] const Word* Interpreter::execute_up_to(const Word* stop, const Word* record,
                                                         const Word* end) {
  while (record < stop) {
    const Layout& layout = decoder_.layout_of(record, end);
    for (const Event* event = layout.events.data();; ++event) {
      if (event->accesses > 0) event = run_accesses(event, record);
      if (event->op == Event::end) break;
      execute(*event, record);
    }
    record += layout.size;
    if (!layout.starts_iteration) continue;
    if (state_.stack.work() >= state_.timeline.innermost().landmark_work) [[unlikely]] {
      is_at_landmark_ = true;
      break;
    }
    if (stride_detector_.is_due() && pairs_ == format::Pairs::direct && !is_replaying_)
      record = stride_detector_.run({record, end});
  }
  return record;
}

void Interpreter::notice_recursion() {
  if (state_.contexts.take_new_recursion()) state_.counter.cache().clear();
}

void Interpreter::access_bytes(Index reference, Word address, Word size) {
  state_.stack.end_call();
  if (!state_.focus.is_observing()) return;
  Site& site = state_.stack.count_executions(state_.stack.site(reference));
  if (site.is_moving) return;
  site.varies_in_size |= size != site.size;
  accesses_.bytes(site, address, size);
}

void Interpreter::sweep(Index loop, Word iterations) {
  // Where ranges are in each other's way they mostly stay so, and we ask less and less often.
  for (Word patience = 1; iterations > 0;) {
    Word done = std::min<Word>(iterations, state_.timeline.iterations_left());
    if (ranges_.empty() || !state_.focus.is_observing()) {
      state_.stack.advance(loop, done);
    } else {
      for (std::size_t index = 0; index < ranges_.size(); ++index) {
        ranges_[index].site = &state_.stack.site(references_[index]);
      }
      const bool is_short = iterations < shortest_sweep;
      done = pairs_ == format::Pairs::direct && !is_short
                 ? sweeps_.run(analysed_ranges(), iterations)
                 : 0;
      if (done > 0) {
        for (const Range& range : ranges_) state_.stack.count_executions(*range.site, done);
        state_.stack.advance(loop, done, ranges_.size());
        patience = 1;
      } else {
        done = is_short ? iterations : std::min({patience, iterations, Word{segment_length}});
        iterate(loop, done);
        patience = 2 * done;
      }
    }
    for (Range& range : ranges_) range.first += range.stride * done;
    iterations -= done;
    // A stream that omits accesses has sweeps without ranges, in which no window may open.
    !ranges_.empty() || iterations == 0 ? do_chores() : collect_if_due();
  }
  ranges_.clear();
  references_.clear();
}

std::span<const Range> Interpreter::analysed_ranges() {
  if (!is_replaying_) return ranges_;
  fixed_ranges_ = ranges_;
  std::erase_if(fixed_ranges_, [](const Range& range) { return range.site->is_moving; });
  return fixed_ranges_;
}

void Interpreter::iterate(Index loop, Word iterations) {
  for (Word iteration = 0; iteration < iterations; ++iteration) {
    for (const Range& range : ranges_) {
      Site& site = state_.stack.count_executions(*range.site);
      if (site.is_moving) continue;
      site.is_scalar() ? access_scalar(site)
                       : accesses_.memory(site, range.first + range.stride * iteration);
    }
    state_.stack.advance(loop);
  }
}

void Interpreter::mark_last_writers(Word address, Word size) {
  state_.shadow.for_each_used_page(address, size, [&](Word first, Word bytes) {
    state_.shadow.for_each_cell(first, bytes, [&](const Cell& cell, Word /*start*/) {
      if (cell.writer()) state_.contexts.site_of(cell.writer()).counts.is_last_in_mapping = true;
    });
  });
}

Word Interpreter::take_heap_size(Word address) {
  const auto object = heap_.extract(address);
  return object.empty() ? 0 : object.mapped();
}

void Interpreter::release(Index reference, Word address) {
  const Word size = take_heap_size(address);
  state_.releases += digest_of(std::array{address, size})[0];
  if (reference != none) {
    state_.stack.end_call();
    if (state_.focus.is_observing())
      accesses_.last_write(state_.stack.count_executions(state_.stack.site(reference)), address,
                           size);
  }
  state_.shadow.forget(address, size);
}

void Interpreter::reallocate(Word from, Word to, Word size) {
  const Word old_size = take_heap_size(from);
  const Word moved = std::min(old_size, size);
  state_.shadow.forget(from + moved, old_size - moved);
  state_.shadow.move(from, to, moved);
  state_.shadow.forget(to + moved, size - moved);
  heap_[to] = size;
}

}  // namespace tbda::engine
