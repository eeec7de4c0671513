// An iteration that has run, as a pattern for later ones. They must make the same events, but the
// **moving** sites may have other addresses. A site that shares bytes with a moving one moves too,
// unless both only read. The rest of the sites are **fixed**.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/distribution/actions.h"
#include "runtime/engine/distribution/footprint.h"
#include "runtime/engine/shadow/accesses.h"

namespace tbda::engine {

/// What is kept of a pattern for later invocations of its loop.
struct Specimen {
  std::vector<Word> records;
  Actions actions;

  /// Whether no more than addresses and parameters differ.
  bool has_shape_of(std::span<const Word> iteration) const;
};

/// `Site::is_moving` tells the two kinds apart.
class Pattern {
 public:
  /// Null while no loop is distributed.
  Specimen* specimen() const { return specimen_; }
  void set_specimen(Specimen* specimen) { specimen_ = specimen; }

  /// For an iteration of the same shape: lets sites move until it matches, and lists the new ones.
  /// False if that leaves too little to save.
  bool admit(std::span<const Word> iteration, double step_cost, std::vector<Site*>& moving);

  // These need a successful `admit`.

  /// Whether it has the pattern's fixed accesses, and its moving ones stay clear of them.
  bool matches(std::span<const Word> iteration);

  /// Runs its moving accesses and its regions, and counts nothing but their pairs. `serial` stands
  /// in for the work, and grows no faster.
  void run_moving(std::span<const Word> iteration, State& state, Accesses& accesses,
                  std::uint64_t& serial);

  /// The pattern's events, in which the moving bytes are not forgotten.
  void expand_fixed(std::vector<Word>& events) const;

 private:
  /// A moving access must lie in a gap between the fixed ones.
  struct Check {
    WordOrigin address;
    Word size;
    bool is_write;
    Interval gap = {};  // the latest
    const Cell* cell = nullptr;
  };

  bool stays_clear(std::span<const Word> iteration);
  void find_fixed_bytes();
  void move_what_is_in_the_way(std::span<const Word> iteration, std::vector<Site*>& moving);

  Specimen* specimen_ = nullptr;

  std::vector<Word> mask_;  // for each word, all ones if it must stay as it is
  Footprint fixed_;         // to forget bytes is to write them
  std::vector<Check> checks_;
  std::vector<Action> steps_;
};

}  // namespace tbda::engine
