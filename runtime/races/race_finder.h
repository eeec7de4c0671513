// Takes a whole stream, and gives the checker the records of its teams.
#pragma once

#include "runtime/format/merge.h"
#include "runtime/races/announcements.h"
#include "runtime/races/phases.h"

namespace tbda::races {

class RaceFinder {
 public:
  RaceFinder(const engine::FunctionLookup& lookup, const engine::Options& options)
      : pairs_(options.pairs), sites_(lookup), decoder_(options.scripts) {}

  void consume(Records records);
  void add_to(format::Merger& merger);

  /// As of the latest `add_to`.
  bool has_seen_personal_work() const { return checker_.has_seen_personal_work(); }

 private:
  void take_step(Records step);
  Activation announced_place();

  format::Pairs pairs_;
  Sites sites_;
  engine::Decoder decoder_;
  Announcements announcements_{decoder_};
  Checker checker_{sites_, decoder_};
  Phases phases_{checker_};
  std::size_t depth_ = 0;  // the teams that are open, in all threads
  bool is_stuck_ = false;
  bool has_failed_ = false;
};

}  // namespace tbda::races
