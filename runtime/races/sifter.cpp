#include "runtime/races/sifter.h"

#include <algorithm>
#include <iterator>

#include "runtime/format/validate.h"

namespace tbda::races {

using abi::Audience;
using abi::Op;
using abi::Step;
using engine::Event;
using format::Index;
using format::require;

Records Sifter::sift(Records records) {
  passed_.clear();
  while (!records.empty()) {
    const Records plain = take_until_step(records);
    follow(plain);
    if (records.empty() && passed_.empty() && audience_ == Audience::first && !is_lost_)
      return plain;
    take(plain);
    if (!records.empty()) take_step(take_record(records));
  }
  return passed_;
}

/// Keeps track of where a team with threads may start.
void Sifter::follow(Records plain) {
  if (depth_ == 0) {
    announcements_.follow(plain);
  } else if (depth_of_threads_ == 0) {
    for_each_event(decoder_, plain,
                   [&](const Event& event, const Word* record) { follow_calls(event, record); });
  }
}

void Sifter::follow_calls(const Event& event, const Word* record) {
  if (event.op == Op::leave) {
    require(calls_.size() > 1, "return");
    calls_.pop_back();
  } else if (event.op == Op::enter) {
    calls_.push_back(Place::of(event, record));
  } else if (event.op == Op::resume) {
    resume_among(calls_, Place::of(event, record));
  }
}

void Sifter::take(Records plain) {
  if (has_own_engine()) own_engine().add(plain);
  if (is_lost_) return;
  if (audience_ == Audience::first) {
    passed_.insert(passed_.end(), plain.begin(), plain.end());
    return;
  }
  for_each_event(decoder_, plain, [&](const Event& event, const Word* record) {
    pass_if_it_concerns_all(event, record);
  });
}

/// The stream's engine must know which heap objects are new, and how the run goes on or ends.
[[gnu::always_inline]] inline void Sifter::pass_if_it_concerns_all(const Event& event,
                                                                   const Word* record) {
  switch (event.op) {
    case Op::release:
      passed_.insert(passed_.end(), {head(Op::release, abi::none), event.operand(record, 0)});
      break;
    case Op::allocate:
    case Op::adopt:
    case Op::reallocate:
    case Op::accesses_off:
    case Op::accesses_on:
    case Op::pause:
    case Op::unpause:
    case Op::death:
    case Op::shared:
    case Op::peers:
      passed_.push_back(event.head(record));
      for (int number = 0; number < abi::operand_count(event.op); ++number)
        passed_.push_back(event.operand(record, number));
      break;
    default:
      break;
  }
}

void Sifter::take_step(Records step) {
  const Step kind = abi::step_of(step[0]);
  if (depth_ == 0 && kind != Step::fork) return;
  switch (kind) {
    case Step::fork:
      return begin_team(step);
    case Step::join:
      if (depth_-- == depth_of_threads_) depth_of_threads_ = 0;
      return;
    case Step::thread:
      return switch_threads(step);
    case Step::start:
      if (has_own_engine() && !own_engine().is_in_region()) enter_origin();
      return;
    case Step::end:
      if (has_own_engine() && own_engine().is_in_region()) leave_origin();
      return;
    case Step::guest:
      // The engine has not seen what the thread did to its stack since it was last a guest.
      require(step[1] <= step[2], "stack");
      if (!is_lost_) passed_.insert(passed_.end(), {head(Op::forget), step[1], step[2] - step[1]});
      return;
    default:
      return;
  }
}

void Sifter::begin_team(Records fork) {
  if (depth_++ == 0) calls_ = {announcements_.place()};
  if (fork[1] <= 1) return;
  depth_of_threads_ = depth_;
  origin_ = {calls_.back()};
  const format::Function* notes = lookup_(origin_.place.function);
  const Index directive = abi::directive_of(fork[0]);
  require(notes != nullptr && directive < notes->directives.size(), "directive");
  for (Index loop = notes->directives[directive].outer_loop; loop != abi::none;
       loop = notes->loops[loop].parent)
    origin_.loops.push_back(loop);
}

void Sifter::switch_threads(Records step) {
  require(step[1] < abi::most_threads && step[2] <= static_cast<Word>(Audience::nobody), "thread");
  running_ = step[1];
  audience_ = static_cast<Audience>(step[2]);
  is_lost_ |= audience_ == Audience::nobody;
  if (has_own_engine()) own_engine().forget_memory();
}

void Sifter::enter_origin() {
  std::vector<Word> records{head(Op::enter, origin_.place.function), origin_.place.token, 0};
  std::transform(origin_.loops.rbegin(), origin_.loops.rend(), std::back_inserter(records),
                 [](Index loop) { return head(Op::loop_reenter, loop); });
  own_engine().begin_region();
  own_engine().add(records);
}

void Sifter::leave_origin() {
  std::vector<Word> records;
  records.reserve(origin_.loops.size() + 1);
  for (const Index loop : origin_.loops) records.push_back(head(Op::loop_done, loop));
  records.push_back(head(Op::leave));
  own_engine().add(records);
  own_engine().end_region();
}

/// Only where the run watches all accesses.
bool Sifter::has_own_engine() const {
  return audience_ == Audience::own && !options_.budget && options_.selection.is_everything();
}

OwnEngine& Sifter::own_engine() {
  return engines_.try_emplace(running_, lookup_, options_, kept_by_engines_).first->second;
}

void Sifter::add_own_engines_to(format::Merger& merger) {
  for (auto& [number, engine] : engines_) engine.add_to(merger);
}

}  // namespace tbda::races
