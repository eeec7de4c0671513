#include "runtime/engine/sampling/sampler.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/sampling/coverage.h"

namespace tbda::engine {
namespace {

// Routine windows have these many lengths in turn, each twice the one before.
constexpr unsigned routine_lengths = 6;

// A window around the end of an iteration must hold at least this share of one.
constexpr double least_straddled_share = 1.0 / 16;

constexpr double least_step_time = 1e-10;

}  // namespace

Sampler::Sampler(State& state, Budget budget, std::uint64_t decision_steps)
    : state_(state),
      budget_(std::move(budget)),
      decision_steps_(decision_steps),
      next_decision_(decision_steps),
      latest_time_(budget_.now()) {}

void Sampler::note_supply(bool has_accesses) {
  supply_ = has_accesses ? Supply::starting : Supply::off;
  state_.focus.set_supply(has_accesses);
  if (state_.focus.is_in_window()) close();
}

void Sampler::account() {
  const double now = budget_.now();
  const std::uint64_t steps = state_.stack.work();
  if (state_.focus.is_in_window()) {
    spent_ += now - latest_time_;
    watched_steps_ += static_cast<double>(steps - latest_steps_);
  }
  latest_time_ = now;
  latest_steps_ = steps;
  next_decision_ = steps + decision_steps_;
}

/// Of an iteration, or of the present one so far if that is longer.
double Sampler::mean_steps(const OpenLoop& loop) const {
  return static_cast<double>(
      std::max(loop.mean_work(), state_.stack.work() - loop.iteration_serial));
}

bool Sampler::lacks_sample(const OpenLoop& loop, double affordable) const {
  const std::int64_t watched = std::max<std::int64_t>(loop.iteration - loop.watched_from, -1);
  return 4 * loop.context->sampled_at <= state_.stack.work() && !has_watched_enough(loop) &&
         static_cast<double>(enough_iterations - watched) * mean_steps(loop) <= affordable;
}

OpenLoop* Sampler::loop_to_straddle(double affordable, double left) {
  for (OpenLoop& loop : state_.timeline.open_loops()) {
    const double mean = mean_steps(loop);
    const auto done = static_cast<double>(state_.stack.work() - loop.iteration_serial);
    if (loop.iteration > 0 && loop.context->sampled_at == 0 &&
        2 * loop.context->straddled_with < left && least_straddled_share * mean <= affordable &&
        mean - done <= affordable / 2 && mean - done >= affordable / 4)
      return &loop;
  }
  return nullptr;
}

void Sampler::decide() {
  account();
  const std::uint64_t steps = state_.stack.work();
  const bool is_open = state_.focus.is_in_window();
  const double left = budget_.left(spent_);
  const double step_time = std::max(spent_ / std::max(watched_steps_, 1.0), least_step_time);
  const double affordable = left / 2 / step_time;
  const std::uint64_t routine_steps = 4 * decision_steps_ << windows_ % routine_lengths;

  const bool is_routine =
      left > spent_ + (is_open ? 0 : step_time * static_cast<double>(routine_steps));
  const bool is_needed =
      std::ranges::any_of(state_.timeline.open_loops(),
                          [&](const OpenLoop& loop) { return lacks_sample(loop, affordable); });
  OpenLoop* straddled = is_needed || is_open ? nullptr : loop_to_straddle(affordable, left);
  wants_accesses_ = left > 0 && (is_routine || is_needed || straddled != nullptr ||
                                 (is_open && steps < open_until_));
  if (is_open && !wants_accesses_) close();
  if (!is_open && wants_accesses_ && supply_ == Supply::on) {
    open_until_ = steps + (is_routine ? routine_steps : 0);
    if (straddled != nullptr) {
      straddled->context->straddled_with = left;
      open_until_ = steps + static_cast<std::uint64_t>(affordable);
    }
    open();
  }
  // The record that the program was about to send when it changed over still lacks its accesses.
  if (supply_ == Supply::starting) supply_ = Supply::on;
}

void Sampler::open() {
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
