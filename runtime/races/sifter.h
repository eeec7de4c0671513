// Divides the records of a team among engines:
//
//   the first thread's, and its guests' within a loop   ─►  the caller, for the stream's engine
//   the other threads' in the code that they all run    ─►  an engine for each
#pragma once

#include <map>
#include <vector>

#include "runtime/races/announcements.h"
#include "runtime/races/own_engine.h"

namespace tbda::races {

class Sifter {
 public:
  /// Both must outlive it.
  Sifter(const engine::FunctionLookup& lookup, const engine::Options& options)
      : lookup_(lookup), options_(options), decoder_(options.scripts) {}

  /// Returns the records for the stream's engine, which last until the next call.
  Records sift(Records records);

  /// Whether the stream's engine has missed the rest of the run.
  bool is_lost() const { return is_lost_; }
  void add_own_engines_to(format::Merger& merger);

 private:
  /// Where the team with the threads was started.
  struct Origin {
    Place place;
    std::vector<format::Index> loops = {};  // around it, the innermost first
  };

  void follow(Records plain);
  void follow_calls(const engine::Event& event, const Word* record);
  void take(Records plain);
  void pass_if_it_concerns_all(const engine::Event& event, const Word* record);
  void take_step(Records step);
  void begin_team(Records fork);
  void switch_threads(Records step);
  void enter_origin();
  void leave_origin();
  bool has_own_engine() const;
  OwnEngine& own_engine();

  const engine::FunctionLookup& lookup_;
  const engine::Options& options_;
  engine::Decoder decoder_;
  Announcements announcements_{decoder_};
  std::vector<Place> calls_;  // within teams of one thread
  Origin origin_;
  std::size_t kept_by_engines_ = 0;  // in bytes
  std::map<Word, OwnEngine> engines_;
  std::vector<Word> passed_;
  Word running_ = 0;
  abi::Audience audience_ = abi::Audience::first;
  std::size_t depth_ = 0;             // the teams that are open, in all threads
  std::size_t depth_of_threads_ = 0;  // that of the team with several, or 0
  bool is_lost_ = false;
};

}  // namespace tbda::races
