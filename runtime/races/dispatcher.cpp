#include "runtime/races/dispatcher.h"

#include <utility>

#include "runtime/races/race_finder.h"
#include "runtime/races/sifter.h"

namespace tbda::races {

Dispatcher::Dispatcher(engine::FunctionLookup lookup, engine::Options options)
    : lookup_(std::move(lookup)), options_(std::move(options)) {}

Dispatcher::~Dispatcher() = default;

Records Dispatcher::sift(Records records) {
  if (!sifter_) sifter_ = std::make_unique<Sifter>(lookup_, options_);
  return sifter_->sift(records);
}

void Dispatcher::check(Records records) {
  if (!finder_) finder_ = std::make_unique<RaceFinder>(lookup_, options_);
  finder_->consume(records);
}

void Dispatcher::add_to(format::Merger& merger) {
  if (!finder_ || !sifter_) return;
  finder_->add_to(merger);
  if (sifter_->is_lost())
    merger.add_gap("the threads of a team had to run at once within one loop");
  // As long as the other threads cannot tell themselves from the first, they only repeat it.
  if (finder_->has_seen_personal_work()) sifter_->add_own_engines_to(merger);
}

}  // namespace tbda::races
