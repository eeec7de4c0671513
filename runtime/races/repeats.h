// Saves working through a stretch of records that equals an earlier one.
//
// That is only known at its end, and its records are too many to keep. So they are cut into chunks,
// each known by a digest of the stretch up to there:
//
//   the first time    the chunk is run
//   the second time   it is kept, packed, and run too unless the caller can wait
//   from then on      it is held back. If the stretch then takes a new turn, the packed chunks are
//                     run after all; if it ends, the caller may use what it knows of the result
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/engine/repetition/chunk.h"

namespace tbda::races {

using abi::Word;

class Repeats {
 public:
  /// Takes whole records.
  using Run = std::function<void(std::span<const Word>)>;

  /// The records that end in a chunk, and the start of one that does not.
  struct Kept {
    Kept(std::span<const Word> whole, std::vector<Word> partial)
        : records(whole), rest(std::move(partial)) {}

    engine::Chunk records;
    std::vector<Word> rest;
  };

  /// Those that share `kept_bytes` share one limit on their memory.
  Repeats(Run run, std::size_t& kept_bytes, bool can_wait)
      : run_(std::move(run)), kept_bytes_(kept_bytes), can_wait_(can_wait) {}

  /// `start` stands for all else that the result depends on. Without one, records are just run.
  void begin(std::optional<engine::Digest> start);
  void add(std::span<const Word> records);
  /// The digest of the whole, if it has occurred before. Then come `catch_up` or `take_held`.
  std::optional<engine::Digest> end();

  /// After `end`: whether none of it has been run.
  bool is_held() const { return !held_.empty(); }
  void catch_up();
  /// The chunks last as long as this object.
  std::vector<const Kept*> take_held() { return std::exchange(held_, {}); }

  /// Runs all records so far, and the rest of the stretch as it comes.
  void settle();

 private:
  bool take_chunk(std::span<const Word> words);
  /// The records that end within these words.
  std::span<const Word> complete(std::span<const Word> words);

  Run run_;
  std::size_t& kept_bytes_;
  bool can_wait_;
  std::map<engine::Digest, std::optional<Kept>> seen_;

  std::optional<engine::Digest> digest_;  // of the stretch so far, if it can repeat
  bool is_known_ = false;                 // all its chunks so far were kept before
  std::vector<const Kept*> held_;
  std::vector<Word> gathered_;  // the start of a chunk
  std::vector<Word> partial_;   // the start of a record
  std::vector<Word> whole_;
};

}  // namespace tbda::races
