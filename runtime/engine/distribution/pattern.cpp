#include "runtime/engine/distribution/pattern.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/distribution/steps.h"

namespace tbda::engine {
namespace {

// Each site that starts to move may be in the way of others.
constexpr int most_rounds = 4;

bool agree(std::span<const Word> one, std::span<const Word> other, std::span<const Word> mask) {
  Word differences = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < mask.size(); ++at) differences |= (one[at] ^ other[at]) & mask[at];
  return differences == 0;
}

Interval bytes_of(const Action& action, std::span<const Word> iteration) {
  if (action.times == 0) return {};
  const Word first = action.value.in(iteration);
  const Word last = first + action.stride * (action.times - 1);
  return {std::min(first, last), std::max(first, last) + action.amount};
}

void let_move(Action& action, std::vector<Site*>& moving) {
  if (action.site == nullptr) {
    action.forgets_moving_bytes = true;
  } else if (!std::exchange(action.site->is_moving, true)) {
    moving.push_back(action.site);
  }
}

}  // namespace

bool Specimen::has_shape_of(std::span<const Word> iteration) const {
  return iteration.size() == records.size() && agree(iteration, records, actions.pinned);
}

bool Pattern::admit(std::span<const Word> iteration, double step_cost, std::vector<Site*>& moving) {
  for (Action& action : specimen_->actions.list) {
    if (action.site != nullptr && action.value.in(iteration) != action.value.in(specimen_->records))
      let_move(action, moving);
  }
  for (int round = 0; round < most_rounds && plan_steps(specimen_->actions, step_cost, steps_);
       ++round) {
    find_fixed_bytes();
    checks_.clear();
    for (const Action& step : steps_) {
      if (step.touches_bytes()) checks_.push_back({step.value, step.amount, step.is_write()});
    }
    if (stays_clear(specimen_->records) && stays_clear(iteration)) return true;
    move_what_is_in_the_way(iteration, moving);
  }
  return false;
}

void Pattern::find_fixed_bytes() {
  mask_ = specimen_->actions.pinned;
  fixed_ = {};
  for (const Action& action : specimen_->actions.list) {
    if (!action.touches_bytes() || action.is_moving()) continue;
    mask_[action.value.position] = ~Word{0};
    fixed_.add(bytes_of(action, specimen_->records), action.is_write());
  }
  fixed_.sort();
}

void Pattern::move_what_is_in_the_way(std::span<const Word> iteration, std::vector<Site*>& moving) {
  Footprint moved;
  for (const Check& check : checks_) {
    for (const Word address : {check.address.in(specimen_->records), check.address.in(iteration)})
      moved.add({address, address + check.size}, check.is_write);
  }
  moved.sort();
  for (Action& action : specimen_->actions.list) {
    if (!action.touches_bytes() || action.is_moving()) continue;
    const auto [begin, end] = bytes_of(action, specimen_->records);
    if (!moved.gap_at(begin, action.is_write()).holds(begin, end - begin)) let_move(action, moving);
  }
}

bool Pattern::stays_clear(std::span<const Word> iteration) {
  return std::ranges::all_of(checks_, [&](Check& check) {
    const Word address = check.address.in(iteration);
    if (check.gap.holds(address, check.size)) return true;
    check.gap = fixed_.gap_at(address, check.is_write);
    return check.gap.holds(address, check.size);
  });
}

bool Pattern::matches(std::span<const Word> iteration) {
  return agree(iteration, specimen_->records, mask_) && stays_clear(iteration);
}

void Pattern::run_moving(std::span<const Word> iteration, State& state, Accesses& accesses,
                         std::uint64_t& serial) {
  using enum Action::Kind;
  Timeline& timeline = state.timeline;
  const auto advance = [&](Word iterations) {
    while (iterations > 0) {
      const auto some = std::min<Word>(iterations, timeline.iterations_left());
      timeline.advance(some, serial += some, timeline.innermost().iteration_serial);
      iterations -= some;
    }
  };
  for (Check& check : checks_) check.cell = state.shadow.prefetch(check.address.in(iteration));
  for (const Check& check : checks_) {
    if (check.cell != nullptr) check.cell->readers.prefetch();
  }

  for (const Action& step : steps_) {
    switch (step.kind) {
      case access:
      case range:
        step.amount == step.site->size
            ? accesses.memory(*step.site, step.value.in(iteration))
            : accesses.bytes(*step.site, step.value.in(iteration), step.amount);
        break;
      case sweep:
        advance(step.amount);
        break;
      case enter_loop:
        timeline.enter_loop(*step.context, false, serial);
        break;
      case leave_loop:
        timeline.leave_loop(step.amount != 0);
        break;
      case renew:
        timeline.renew(*step.context);
        break;
      case region:
        state.regions.start(*step.context, step.amount);
        timeline.start_region();
        break;
      case parameter:
        state.regions.report(step.amount, static_cast<std::int64_t>(step.value.in(iteration)));
        break;
      case forget:
        state.shadow.forget(step.value.in(iteration), step.amount);
    }
  }
  advance(1);
}

void Pattern::expand_fixed(std::vector<Word>& events) const {
  events.resize(specimen_->actions.events.size());
  std::ranges::transform(specimen_->actions.events, events.begin(),
                         [&](WordOrigin word) { return word.in(specimen_->records); });
  for (const Action& step : steps_) {
    if (step.kind == Action::Kind::forget) events[step.size_at] = 0;
  }
}

}  // namespace tbda::engine
