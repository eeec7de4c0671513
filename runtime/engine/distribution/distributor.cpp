#include "runtime/engine/distribution/distributor.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/repetition/snapshot.h"

namespace tbda::engine {
namespace {

constexpr std::uint64_t most_iteration_work = 1 << 17;
constexpr std::size_t most_iteration_words = 1 << 17;

// A pattern costs about as much as so many iterations. After one that did not pay, the loop rests
// for as many, and each further time for twice as long.
constexpr std::uint64_t paying_matches = 8;
constexpr std::uint64_t most_failures = 20;

}  // namespace

bool Distributor::is_recording() {
  const Timeline& timeline = state_.timeline;
  if (recorded_level_ > timeline.depth() || !timeline.loop(recorded_level_).is_recorded)
    recorded_level_ = 0;
  return recorded_level_ != 0;
}

bool Distributor::take_over() {
  if (is_recording()) return recorded_level_ == state_.timeline.depth() && end_recording();
  // Something in the recorded iteration has cut the recording short.
  if (std::exchange(state_.timeline.innermost().is_recorded, false)) note_failure();
  return start_recording();
}

bool Distributor::start_recording() {
  OpenLoop& loop = state_.timeline.innermost();
  const std::uint64_t work = state_.stack.work();
  const std::uint64_t iteration_work = loop.mean_work();
  if (iteration_work < tuning_.least_pattern_work || iteration_work > most_iteration_work ||
      work < experience().rests_until || !state_.focus.is_observing())
    return false;
  iteration_work_ = iteration_work;
  recorded_level_ = state_.timeline.depth();
  recording_.clear();
  first_iteration_ = loop.iteration;
  loop.is_recorded = true;
  loop.landmark_work = work + 1;
  loop.context->landmark_delay = tuning_.least_block_work;
  return true;
}

void Distributor::observe(std::span<const Word> records) {
  if (!is_recording()) return;
  if (recording_.size() + records.size() > most_iteration_words) return drop_recording();
  recording_.insert(recording_.end(), records.begin(), records.end());
}

bool Distributor::end_recording() {
  OpenLoop& loop = state_.timeline.innermost();
  drop_recording();
  loop.is_recorded = false;
  std::optional<Actions> actions;
  if (loop.iteration == ++first_iteration_) actions = find_actions(recording_, expander_, state_);
  if (actions) pattern_.emplace(std::move(recording_), std::move(*actions));
  if (!actions || !pattern_->divide(experience().moving, tuning_.step_cost, state_.shadow)) {
    pattern_.reset();
    note_failure();
    return false;
  }
  serial_ = state_.stack.work();
  matches_ = 0;
  return true;
}

bool Distributor::run(std::span<const Word> iteration) {
  if (!pattern_->matches(iteration, state_.shadow)) {
    run_fixed();
    SiteSet& moving = experience().moving;
    if (!pattern_->find_moving(iteration, moving) ||
        !pattern_->divide(moving, tuning_.step_cost, state_.shadow) ||
        !pattern_->matches(iteration, state_.shadow))
      return false;
  }
  pattern_->run_moving(iteration, state_, interpreter_.accesses(), serial_);
  interpreter_.collect_if_due();
  ++matches_;
  return true;
}

void Distributor::replay() {
  for (std::span<const Word> records = pattern_->records(); !records.empty();) {
    const auto [events, taken] = expander_.expand(records);
    interpreter_.replay(events);
    records = records.subspan(taken);
  }
}

void Distributor::run_fixed() {
  const std::int64_t end = state_.timeline.innermost().iteration;
  const std::uint64_t count = end - first_iteration_;
  if (count == 0) return;
  const std::uint64_t work = state_.stack.work();
  const SiteSet& moving = experience().moving;
  for (Site* site : moving) site->is_left_out = true;
  state_.timeline.rewind(std::exchange(first_iteration_, end), work);
  for (std::uint64_t left = count; left-- > 0;) {
    Snapshot snapshot(state_);
    replay();
    if (snapshot.end_span(state_)) snapshot.repeat(state_, std::exchange(left, 0));
  }
  for (Site* site : moving) site->is_left_out = false;
  serial_ = state_.stack.work();
  distributed_work_ += serial_ - work;
}

void Distributor::stop() {
  run_fixed();
  pattern_.reset();
  OpenLoop& loop = state_.timeline.innermost();
  loop.landmark_work = state_.stack.work() + 1;
  if (matches_ < paying_matches) return note_failure();
  experience().failures = 0;
  loop.context->landmark_delay = 0;  // its next invocation is likely to pay too
}

void Distributor::note_failure() {
  Experience& loop = experience();
  loop.failures = std::min(loop.failures + 1, most_failures);
  loop.rests_until = state_.stack.work() + (paying_matches * iteration_work_ << loop.failures) / 2;
}

}  // namespace tbda::engine
