#include "runtime/engine/distribution/pattern.h"

#include <algorithm>
#include <utility>

namespace tbda::engine {
namespace {

/// What a range costs in a sweep, in single accesses.
Word cost_of_range(Word iterations) { return std::min(iterations, 6 + iterations / 16); }

/// Calls `visit(action, times)` from the last action to the first.
template <class Visit>
void for_each_backwards(std::span<const Action> actions, Visit visit) {
  Word iterations = 0;
  for (auto action = actions.rbegin(); action != actions.rend(); ++action) {
    if (action->kind == Action::Kind::sweep) iterations = action->amount;
    visit(*action, action->kind == Action::Kind::range ? iterations : 1);
  }
}

}  // namespace

bool Pattern::find_moving(std::span<const Word> iteration, SiteSet& moving) const {
  for (std::size_t at = 0; at < records_.size(); ++at) {
    if (iteration[at] != records_[at] && actions_.is_pinned[at]) return false;
  }
  const std::size_t known = moving.size();
  for (const Action& action : actions_.list) {
    if (action.is_access() && action.value.in(iteration) != action.value.in(records_))
      moving.insert(action.site);
  }
  return moving.size() > known;
}

bool Pattern::divide(const SiteSet& moving, double step_cost, const Shadow& shadow) {
  if (!plan_steps(moving, usual_cost() / step_cost)) return false;
  pin_fixed(moving);
  checks_.clear();
  for (const Action& step : steps_) {
    if (step.is_access()) checks_.push_back({step.value, step.amount, step.site->is_write});
  }
  return matches(records_, shadow);
}

double Pattern::usual_cost() const {
  std::uint64_t cost = actions_.events;
  for_each_backwards(actions_.list, [&](const Action& action, Word times) {
    if (action.kind == Action::Kind::range) cost += cost_of_range(times);
  });
  return static_cast<double>(cost);
}

void Pattern::pin_fixed(const SiteSet& moving) {
  mask_.clear();
  for (const bool is_pinned : actions_.is_pinned) mask_.push_back(is_pinned ? ~Word{0} : 0);
  written_ = touched_ = {};
  for_each_backwards(actions_.list, [&](const Action& action, Word times) {
    const bool is_fixed = action.is_access() && !moving.contains(action.site);
    if (!is_fixed && action.kind != Action::Kind::forget) return;
    mask_[action.value.position] = ~Word{0};
    if (times == 0) return;
    const Word first = action.value.in(records_);
    const Word last = first + action.stride * (times - 1);
    const Interval bytes{std::min(first, last), std::max(first, last) + action.amount};
    touched_.add(bytes);
    if (!is_fixed || action.site->is_write) written_.add(bytes);
  });
  written_.sort();
  touched_.sort();
}

void Pattern::plan_iterations(Word count) {
  if (steps_.back().kind != Action::Kind::sweep) steps_.push_back({Action::Kind::sweep});
  steps_.back().amount += count;
}

bool Pattern::plan_steps(const SiteSet& moving, double most_steps) {
  using enum Action::Kind;
  steps_.clear();
  std::vector<Action> ranges;
  std::vector<std::size_t> loop_starts;
  std::size_t needed = 0;  // the steps up to the latest that does more than follow loops
  const auto keep = [&](const Action& action) {
    steps_.push_back(action);
    needed = steps_.size();
  };
  for (const Action& action : actions_.list) {
    switch (action.kind) {
      case access:
      case range:
        if (!moving.contains(action.site)) break;
        action.kind == access ? keep(action) : ranges.push_back(action);
        break;
      case sweep:
        if (static_cast<double>(action.amount * ranges.size()) > most_steps) return false;
        if (ranges.empty()) plan_iterations(action.amount);
        for (Word done = 0; done < action.amount && !ranges.empty(); ++done) {
          for (Action& next : ranges) {
            keep(next);
            next.value.constant += next.stride;
          }
          plan_iterations(1);
        }
        ranges.clear();
        break;
      case enter_loop:
        loop_starts.push_back(steps_.size());
        [[fallthrough]];
      case renew:
        steps_.push_back(action);
        break;
      case leave_loop:
        steps_.push_back(action);
        if (needed <= loop_starts.back()) steps_.resize(loop_starts.back());
        loop_starts.pop_back();
        break;
      case region:
      case parameter:
        keep(action);
        break;
      case forget:
        break;
    }
    if (static_cast<double>(needed) > most_steps) return false;
  }
  return true;
}

bool Pattern::matches(std::span<const Word> iteration, const Shadow& shadow) {
  Word differences = 0;
  for (std::size_t at = 0; at < records_.size(); ++at)
    differences |= (iteration[at] ^ records_[at]) & mask_[at];
  return differences == 0 && std::ranges::all_of(checks_, [&](Check& check) {
           const Word address = check.address.in(iteration);
           shadow.prefetch(address);
           if (check.gap.holds(address, check.size)) return true;
           check.gap = (check.is_write ? touched_ : written_).gap_at(address);
           return check.gap.holds(address, check.size);
         });
}

void Pattern::run_moving(std::span<const Word> iteration, State& state, Accesses& accesses,
                         std::uint64_t& serial) const {
  using enum Action::Kind;
  Timeline& timeline = state.timeline;
  const auto advance = [&](Word iterations) {
    while (iterations > 0) {
      const auto some = std::min<Word>(iterations, timeline.iterations_left());
      timeline.advance(some, serial += some, timeline.innermost().iteration_serial);
      iterations -= some;
    }
  };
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
        break;
    }
  }
  advance(1);
}

}  // namespace tbda::engine
