#include "runtime/engine/distribution/distributor.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/repetition/snapshot.h"

namespace tbda::engine {
namespace {

constexpr std::uint64_t most_iteration_work = 1 << 17;
constexpr std::size_t most_iteration_words = 1 << 17;
constexpr std::size_t most_kept_words = 1 << 19;
constexpr std::uint64_t most_unreported_work = 1 << 17;  // to the sampler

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
  // Under a budget, work leaves out the accesses.
  const std::uint64_t least_work = state_.focus.has_budget() ? 2 : tuning_.least_pattern_work;
  if (iteration_work < least_work || iteration_work > most_iteration_work ||
      work < experience().rests_until || !state_.focus.lets_records_repeat())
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

Specimen* Distributor::find_specimen() {
  std::optional<Specimen>& specimen = experience().specimen;
  if (specimen && experience().was_observed == state_.focus.is_observing() &&
      specimen->has_shape_of(recording_)) {
    specimen->records = recording_;
    return &*specimen;
  }
  std::optional<Actions> actions = find_actions(recording_, interpreter_.decoder(), state_);
  if (!actions) return nullptr;
  if (kept_words_ > most_kept_words) {
    for (auto& [loop, known] : experience_) known.specimen.reset();
    kept_words_ = 0;
  }
  experience().was_observed = state_.focus.is_observing();
  kept_words_ += actions->events.size();
  return &specimen.emplace(Specimen{recording_, std::move(*actions)});
}

void Distributor::mark_moving(bool are_moving) {
  for (Site* site : experience().moving) site->is_moving = are_moving;
}

bool Distributor::end_recording() {
  OpenLoop& loop = state_.timeline.innermost();
  drop_recording();
  loop.is_recorded = false;
  serial_ = state_.stack.work();
  matches_ = 0;
  const bool is_one_iteration = loop.iteration == first_iteration_ + 1;
  first_iteration_ = loop.iteration;
  pattern_.set_specimen(is_one_iteration ? find_specimen() : nullptr);
  mark_moving(true);
  if (pattern_.specimen() != nullptr &&
      pattern_.admit(recording_, tuning_.step_cost, experience().moving))
    return true;
  stop();
  return false;
}

bool Distributor::run(std::span<const Word> iteration) {
  if (!pattern_.matches(iteration)) {
    run_fixed();
    if (!pattern_.specimen()->has_shape_of(iteration) ||
        !pattern_.admit(iteration, tuning_.step_cost, experience().moving))
      return false;
  }
  if (state_.timeline.innermost().iteration == first_iteration_) state_.timeline.split();
  pattern_.run_moving(iteration, state_, interpreter_.accesses(), serial_);
  interpreter_.collect_if_due();
  ++matches_;
  const std::uint64_t behind = state_.timeline.innermost().iteration - first_iteration_;
  if (state_.focus.has_budget() && behind * iteration_work_ >= most_unreported_work) {
    run_fixed();
    interpreter_.consult_sampler();
  }
  return true;
}

void Distributor::run_fixed() {
  const std::int64_t end = state_.timeline.innermost().iteration;
  const std::uint64_t count = end - first_iteration_;
  if (count == 0) return;
  const std::uint64_t work = state_.stack.work();
  pattern_.expand_fixed(fixed_events_);
  state_.timeline.rewind(std::exchange(first_iteration_, end), work);
  for (std::uint64_t left = count; left-- > 0;) {
    Snapshot snapshot(state_);
    interpreter_.replay(fixed_events_);
    if (snapshot.end_span(state_)) snapshot.repeat(state_, std::exchange(left, 0));
  }
  state_.timeline.rejoin();
  serial_ = state_.stack.work();
  distributed_work_ += serial_ - work;
}

void Distributor::stop() {
  if (matches_ > 0) run_fixed();
  mark_moving(false);
  pattern_.set_specimen(nullptr);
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
