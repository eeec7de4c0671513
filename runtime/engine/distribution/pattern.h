// An iteration that has run, as a pattern for later ones. They must make the same events, but the
// **moving** sites may have other addresses. The rest of the sites are **fixed**.
#pragma once

#include <span>
#include <unordered_set>
#include <vector>

#include "runtime/engine/distribution/actions.h"
#include "runtime/engine/distribution/footprint.h"
#include "runtime/engine/shadow/accesses.h"

namespace tbda::engine {

using SiteSet = std::unordered_set<Site*>;

class Pattern {
 public:
  Pattern(std::vector<Word> records, Actions actions)
      : records_(std::move(records)), actions_(std::move(actions)) {}

  std::span<const Word> records() const { return records_; }

  /// Adds the sites that have other addresses in this iteration. False if there are no new ones, or
  /// if more than addresses differ.
  bool find_moving(std::span<const Word> iteration, SiteSet& moving) const;

  /// Prepares the next two for these moving sites. False if that saves too little, or if they meet
  /// the fixed ones.
  bool divide(const SiteSet& moving, double step_cost, const Shadow& shadow);

  /// Whether the iteration is like the pattern, and its moving accesses stay clear of the fixed.
  bool matches(std::span<const Word> iteration, const Shadow& shadow);

  /// Runs its moving accesses and its regions, and counts nothing but their pairs. `serial` stands
  /// in for the work, and grows no faster.
  void run_moving(std::span<const Word> iteration, State& state, Accesses& accesses,
                  std::uint64_t& serial) const;

 private:
  /// A moving access must lie in a gap between the fixed ones. This is the latest.
  struct Check {
    format::WordOrigin address;
    Word size;
    bool is_write;
    Interval gap = {};
  };

  void pin_fixed(const SiteSet& moving);
  bool plan_steps(const SiteSet& moving, double most_steps);
  void plan_iterations(Word count);
  double usual_cost() const;

  std::vector<Word> records_;
  Actions actions_;

  std::vector<Word> mask_;  // for each word, all ones if it must stay as it is
  Footprint written_;       // by fixed sites, or forgotten
  Footprint touched_;
  std::vector<Check> checks_;
  std::vector<Action> steps_;  // moving accesses, regions, and the loops around them
};

}  // namespace tbda::engine
