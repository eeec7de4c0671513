// A **phase** is what a team does from one barrier to the next. Its races follow from its records
// and from the state in which it starts, so one that equals an earlier phase needs no second look.
//
// That is only known at its end, and its records are too many to keep. So they are cut into chunks,
// each known by a digest of the phase up to there:
//
//   the first time    the checker runs the chunk
//   the second time   it runs it too, and the chunk is kept, packed
//   from then on      the chunk is held back. If the phase then takes a new turn, the checker
//                     catches up from the packed chunks; if it ends, it takes the state kept there
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/repetition/chunk.h"
#include "runtime/races/checker.h"

namespace tbda::races {

class Phases {
 public:
  Phases(Checker& checker, format::ScriptLookup scripts)
      : checker_(checker), expander_(std::move(scripts)) {}

  /// The next records are a new team's, which starts here.
  void begin_team(Activation place);
  /// Whole records of the team.
  void add(std::span<const Word> records);
  /// The last of them was a barrier of all its threads, or its end.
  void end_phase();
  /// Brings the checker up to date.
  void settle();

 private:
  /// The records that end in a chunk, and the start of one that does not.
  struct Kept {
    Kept(std::span<const Word> whole, std::vector<Word> partial)
        : records(whole), rest(std::move(partial)) {}

    engine::Chunk records;
    std::vector<Word> rest;
  };

  struct Link {
    std::optional<Kept> chunk;
    std::optional<Checker::State> state;  // afterwards, if it ends its phase
  };

  void start_phase();
  Link* take_chunk(std::span<const Word> words);
  /// The records that end within these words.
  std::span<const Word> complete(std::span<const Word> words);
  void catch_up();
  void run(std::span<const Word> records);

  Checker& checker_;
  format::ScriptExpander expander_;
  std::map<engine::Digest, Link> links_;
  std::size_t kept_bytes_ = 0;

  Activation place_;
  std::optional<engine::Digest> digest_;  // of the phase so far, if it can repeat
  bool is_known_ = false;                 // all its chunks so far were kept before
  std::vector<const Kept*> held_;
  std::vector<Word> gathered_;  // the start of a chunk
  std::vector<Word> partial_;   // the start of a record
  std::vector<Word> whole_;
};

}  // namespace tbda::races
