#include "runtime/engine/sampling/sampler.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/sampling/coverage.h"

namespace tbda::engine {
namespace {

// Routine windows have these many lengths in turn, each twice the one before. The long ones show
// long distances.
constexpr unsigned routine_lengths = 16;

// While the stream has accesses, decisions come so many times as often.
constexpr std::uint64_t haste = 16;

// A loop with less than one in so many steps of the run is not worth waiting for.
constexpr std::uint64_t rarest_awaited = 2000;

// Once the budget is used up, the sampler saves this share of what it has spent. Small sums would
// go on requests, and never pay for a large window.
constexpr double least_purse = 0.4;

constexpr double least_step_time = 1e-10;

}  // namespace

Sampler::Sampler(State& state, Budget budget, std::uint64_t decision_steps)
    : state_(state),
      budget_(std::move(budget)),
      decision_steps_(decision_steps),
      next_decision_(decision_steps),
      latest_time_(budget_.now()) {}

void Sampler::note_supply(bool has_accesses) {
  account();
  if (has_accesses) lead_ = std::max(lead_ - lead_ / 8, state_.stack.work() - unwanted_at_);
  supply_ = has_accesses ? Supply::starting : Supply::off;
  state_.focus.set_supply(has_accesses);
  if (state_.focus.is_in_window()) close();
}

void Sampler::account() {
  const double now = budget_.now();
  const std::uint64_t steps = state_.stack.work();
  if (supply_ != Supply::off) spent_ += now - latest_time_;
  if (state_.focus.is_in_window()) {
    watched_time_ += now - latest_time_;
    watched_steps_ += static_cast<double>(steps - latest_steps_);
  }
  latest_time_ = now;
  latest_steps_ = steps;
  next_decision_ = steps + 1 + decision_steps_ / (supply_ == Supply::off ? 1 : haste);
}

/// Of an iteration, or of the present one so far if that is longer.
double Sampler::mean_steps(const OpenLoop& loop) const {
  return static_cast<double>(
      std::max(loop.mean_work(), state_.stack.work() - loop.iteration_serial));
}

bool Sampler::lacks_sample(const OpenLoop& loop) const {
  const std::int64_t watched = std::max<std::int64_t>(loop.iteration - loop.watched_from, -1);
  return is_stale(*loop.context) && !has_watched_enough(loop) &&
         static_cast<double>(enough_iterations - watched) * mean_steps(loop) <= affordable_;
}

void Sampler::approach_stale(const Context* loop) {
  const std::uint64_t steps = state_.stack.work();
  const std::uint64_t work = loop != nullptr ? loop->counts.work : 0;
  const std::uint64_t iterations = loop != nullptr ? loop->counts.iterations : 0;
  if (static_cast<double>(enough_iterations * work) >=
      affordable_ * static_cast<double>(iterations + 1))
    return;
  if (supply_ == Supply::on) {
    open(0);
  } else if (loop != nullptr && work >= steps / rarest_awaited) {
    const std::uint64_t gap = steps - loop->work_before;
    visits_[loop->id] = {steps + gap - gap / 64, steps + gap + gap / 64};
  }
}

bool Sampler::expects_visit() {
  const std::uint64_t steps = state_.stack.work();
  std::erase_if(visits_, [&](const auto& visit) { return visit.second.until < steps; });
  return std::ranges::any_of(visits_, [&](const auto& visit) {
    return visit.second.from <= steps + lead_ && is_stale(state_.contexts.all()[visit.first]);
  });
}

/// One whose window should open within so many steps. That takes half of what is affordable, and
/// has the end of the iteration in its middle.
OpenLoop* Sampler::loop_to_straddle(double left, std::uint64_t lead) {
  for (OpenLoop& loop : state_.timeline.open_loops()) {
    const auto done = static_cast<double>(state_.stack.work() + lead - loop.iteration_serial);
    if (loop.iteration > 0 && loop.context->sampled_at == 0 && mean_steps(loop) > affordable_ &&
        2 * loop.context->straddled_with < left && mean_steps(loop) - done <= affordable_ / 4)
      return &loop;
  }
  return nullptr;
}

/// The seconds that may be spent now. One window gets at most half of them.
double Sampler::take_stock() {
  const double purse = budget_.left(spent_);
  is_saving_ = purse <= (is_saving_ ? least_purse * spent_ : 0);
  is_rich_ = purse > spent_;
  const double left = is_saving_ ? 0 : purse;
  const double step_time = std::max(watched_time_ / std::max(watched_steps_, 1.0), least_step_time);
  affordable_ = left / 2 / step_time;
  return left;
}

std::uint64_t Sampler::routine_steps() const {
  return std::min(decision_steps_ << windows_ % routine_lengths,
                  static_cast<std::uint64_t>(affordable_ / 2));
}

void Sampler::decide() {
  account();
  const double left = take_stock();
  const std::uint64_t steps = state_.stack.work();
  const bool is_open = state_.focus.is_in_window();
  OpenLoop* straddled = loop_to_straddle(left, 0);

  const bool is_needed = straddled != nullptr || std::ranges::any_of(state_.timeline.open_loops(),
                                                                     [&](const OpenLoop& loop) {
                                                                       return lacks_sample(loop);
                                                                     });
  const bool watches = !is_saving_ && (is_rich_ || is_needed || (is_open && steps < open_until_));
  const bool soon_watches =
      !is_saving_ && (expects_visit() || loop_to_straddle(left, lead_) != nullptr);
  wants_accesses_ = watches || soon_watches;
  if (!wants_accesses_) unwanted_at_ = steps;

  if (is_open && !watches) close();
  if (!is_open && watches && supply_ == Supply::on) open(is_rich_ ? routine_steps() : 0);
  if (straddled != nullptr && state_.focus.is_in_window()) {
    straddled->context->straddled_with = left;
    open_until_ = steps + static_cast<std::uint64_t>(affordable_ / 2);
  }
  // The record that the program was about to send when it changed over still lacks its accesses.
  if (supply_ == Supply::starting) supply_ = Supply::on;
}

void Sampler::open(std::uint64_t least_steps) {
  account();
  open_until_ = state_.stack.work() + least_steps;
  state_.timeline.move_horizon(state_.stack.current());
  for (OpenLoop& loop : state_.timeline.open_loops()) loop.watched_from = loop.iteration + 1;
  state_.focus.set_window(true);
}

void Sampler::close() {
  for (OpenLoop& loop : state_.timeline.open_loops()) {
    count_window(loop.context->coverage, loop, loop.iteration, true);
    if (has_watched_enough(loop)) loop.context->sampled_at = state_.stack.work();
    loop.watched_from = unwatched;
  }
  state_.shadow.forget_all();
  for (Cell& scalar : state_.stack.scalars()) scalar.clear(state_.shadow.pool());
  account();
  state_.focus.set_window(false);
  ++windows_;
}

}  // namespace tbda::engine
