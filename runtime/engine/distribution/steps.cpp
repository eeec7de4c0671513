#include "runtime/engine/distribution/steps.h"

#include <algorithm>

namespace tbda::engine {
namespace {

/// The accesses of an innermost loop with so many iterations mostly run as ranges.
constexpr Word fewest_in_bulk = 8;

/// Of a reference over so many iterations, in events.
Word cost_in_bulk(Word iterations) {
  return std::min(iterations, fewest_in_bulk + iterations / 16);
}

Word usual_cost(const Actions& actions) {
  Word cost = actions.event_count;
  // Of the latest loop, while nothing but accesses has come in it.
  Word iterations = 0;
  Word single_accesses = 0;
  const Context* leaf = nullptr;
  for (const Action& action : actions.list) {
    if (action.kind == Action::Kind::range) {
      cost += cost_in_bulk(action.times);
    } else if (action.kind == Action::Kind::access) {
      ++single_accesses;
      if (action.site->context != leaf) leaf = nullptr;
    } else if (action.kind == Action::Kind::sweep) {
      ++iterations;
    } else {
      if (leaf != nullptr && iterations > fewest_in_bulk)
        cost -= (single_accesses / iterations + 1) * (iterations - cost_in_bulk(iterations));
      leaf = action.kind == Action::Kind::enter_loop ? action.context : nullptr;
      iterations = single_accesses = 0;
    }
  }
  return cost;
}

}  // namespace

bool plan_steps(const Actions& actions, double step_cost, std::vector<Action>& steps) {
  using enum Action::Kind;
  const auto most_steps = static_cast<Word>(static_cast<double>(usual_cost(actions)) / step_cost);
  std::vector<Action> ranges;
  std::vector<std::size_t> loop_starts;
  std::size_t needed = 0;  // the steps up to the latest that does more than follow loops
  const auto keep = [&](const Action& action) {
    steps.push_back(action);
    needed = steps.size();
  };
  const auto iterate = [&](Word count) {
    if (steps.back().kind != sweep) steps.push_back({.kind = sweep});
    steps.back().amount += count;
  };

  steps.clear();
  for (const Action& action : actions.list) {
    switch (action.kind) {
      case access:
      case forget:
        if (action.is_moving()) keep(action);
        break;
      case range:
        if (action.is_moving()) ranges.push_back(action);
        break;
      case sweep:
        if (action.amount * ranges.size() > most_steps) return false;
        if (ranges.empty()) iterate(action.amount);
        for (Word done = 0; done < action.amount && !ranges.empty(); ++done) {
          for (Action& next : ranges) {
            keep(next);
            next.value.constant += next.stride;
          }
          iterate(1);
        }
        ranges.clear();
        break;
      case enter_loop:
        loop_starts.push_back(steps.size());
        [[fallthrough]];
      case renew:
        steps.push_back(action);
        break;
      case leave_loop:
        steps.push_back(action);
        if (needed <= loop_starts.back()) steps.resize(loop_starts.back());
        loop_starts.pop_back();
        break;
      case region:
      case parameter:
        keep(action);
    }
    if (needed > most_steps) return false;
  }
  return true;
}

}  // namespace tbda::engine
