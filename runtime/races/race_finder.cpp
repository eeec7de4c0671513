#include "runtime/races/race_finder.h"

#include "runtime/format/validate.h"

namespace tbda::races {

using abi::Step;

void RaceFinder::consume(Records records) {
  has_failed_ = true;
  while (!records.empty()) {
    const Records plain = take_until_step(records);
    depth_ == 0 ? announcements_.follow(plain) : phases_.add(plain);
    if (!records.empty()) take_step(take_record(records));
  }
  has_failed_ = false;
}

void RaceFinder::take_step(Records step) {
  const Step kind = abi::step_of(step[0]);
  is_stuck_ |= kind == Step::stuck;
  if (depth_ == 0) {
    const Activation place = announced_place();
    if (kind != Step::fork) return checker_.consume(step, place);
    format::require(place.function != nullptr, "team");
    phases_.begin_team(place);
  }
  phases_.add(step);
  depth_ += kind == Step::fork ? 1 : 0;
  depth_ -= kind == Step::join ? 1 : 0;
  if (depth_ == 0 || (depth_ == 1 && kind == Step::barrier)) phases_.end_phase();
}

Activation RaceFinder::announced_place() {
  const Place place = announcements_.place();
  return {place.function != none ? &sites_.function(place.function) : nullptr, place.token};
}

void RaceFinder::add_to(format::Merger& merger) {
  if (depth_ > 0 && !has_failed_) phases_.settle();
  format::Profile profile = checker_.profile();
  profile.pairs = pairs_;
  merger.add(profile);
  // Its threads run one at a time, so some have not had their turn.
  if (depth_ > 0 && !has_failed_) merger.add_gap("the run ended within a parallel region");
  if (is_stuck_) merger.add_gap("a task waited in vain, perhaps for code that comes after it");
}

}  // namespace tbda::races
