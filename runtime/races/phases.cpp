#include "runtime/races/phases.h"

namespace tbda::races {
namespace {

constexpr std::size_t bytes_of_state = 4096;

}  // namespace

void Phases::begin_team(Activation place) {
  place_ = place;
  start_phase();
}

void Phases::start_phase() {
  std::optional<std::vector<Word>> words = checker_.describe_state();
  if (words) words->insert(words->end(), {place_.function->number, place_.token});
  repeats_.begin(words ? std::optional(engine::digest_of(*words)) : std::nullopt);
}

void Phases::end_phase() {
  const std::optional<engine::Digest> digest = repeats_.end();
  const auto known = digest ? ends_.find(*digest) : ends_.end();
  if (known != ends_.end() && repeats_.is_held()) {
    repeats_.take_held();
    checker_.restore(known->second);
  } else {
    repeats_.catch_up();
    if (digest && known == ends_.end() && checker_.describe_state()) {
      ends_.emplace(*digest, checker_.state());
      kept_bytes_ += bytes_of_state;
    }
  }
  if (checker_.is_in_team()) start_phase();
}

}  // namespace tbda::races
