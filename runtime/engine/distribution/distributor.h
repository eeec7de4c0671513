// Runs a loop as two, of which one only repeats itself.
//
// In many loops the iterations take the same path, and most of their accesses go to the same
// places, such as the locals of callees. The history of a cell depends on nothing but the accesses
// to it. So while the fixed sites and the moving ones (`Pattern`) keep to different cells, the two
// kinds can be analysed apart:
//
//   for (e = 0; e < 100; e++) {   iteration 0 is analysed, and becomes the pattern
//     gather(e, local);           in 1 to 99, only the reads of the mesh and the writes of force[e]
//     force[e] = sum(local);      are analysed, as they come
//   }
//
// When an iteration differs, or the loop ends, the timeline goes back to iteration 1. The pattern
// then runs once without its moving sites, and a `Snapshot` adds that 98 times more.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/engine/distribution/pattern.h"
#include "runtime/engine/interpreter.h"

namespace tbda::engine {

class Distributor {
 public:
  Distributor(Interpreter& interpreter, const Tuning& tuning)
      : interpreter_(interpreter), state_(interpreter.state()), tuning_(tuning) {}

  /// At a landmark. True if it takes the innermost loop over.
  bool take_over();

  /// Whole records that the interpreter has run.
  void observe(std::span<const Word> records);
  /// The interpreter will not see some records.
  void drop_recording() { recorded_level_ = 0; }

  /// The words of an iteration, or 0 unless it wants iterations to `run`.
  std::size_t iteration_size() const {
    return pattern_.specimen() != nullptr ? pattern_.specimen()->records.size() : 0;
  }
  /// False if the words are not like the pattern.
  bool run(std::span<const Word> iteration);
  /// Brings the interpreter up to date, and hands the loop back to it.
  void stop();

  std::uint64_t distributed_work() const { return distributed_work_; }

 private:
  /// What the earlier invocations of a loop have shown.
  struct Experience {
    std::optional<Specimen> specimen;
    bool was_observed = false;  // or else the specimen has no accesses
    std::vector<Site*> moving;
    std::uint64_t failures = 0;
    std::uint64_t rests_until = 0;  // in work
  };

  bool is_recording();
  bool start_recording();
  bool end_recording();
  void run_fixed();
  Specimen* find_specimen();
  void mark_moving(bool are_moving);
  void note_failure();
  Experience& experience() { return experience_[state_.timeline.innermost().context]; }

  Interpreter& interpreter_;
  State& state_;
  Tuning tuning_;
  std::unordered_map<const Context*, Experience> experience_;

  Level recorded_level_ = 0;
  std::vector<Word> recording_;
  std::uint64_t iteration_work_ = 0;  // an estimate

  std::size_t kept_words_ = 0;  // at most, of the events in all specimens

  Pattern pattern_;
  std::vector<Word> fixed_events_;
  std::int64_t first_iteration_ = 0;  // of the recording, or that the fixed sites have yet to run
  std::uint64_t serial_ = 0;
  std::uint64_t matches_ = 0;
  std::uint64_t distributed_work_ = 0;
};

}  // namespace tbda::engine
