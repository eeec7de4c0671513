// Analyses what a stream's engine cannot: the work of OpenMP's teams.
//
// Each record goes to both `sift` and `check`. The two share nothing, so they may run on two
// threads, and one may be ahead. They take whole records, and throw as `Engine::consume` does.
#pragma once

#include <memory>
#include <span>

#include "runtime/engine/engine.h"
#include "runtime/format/merge.h"

namespace tbda::races {

class RaceFinder;
class Sifter;

class Dispatcher {
 public:
  Dispatcher(engine::FunctionLookup lookup, engine::Options options);
  ~Dispatcher();

  /// Returns the records for the stream's engine. They last until the next call.
  std::span<const abi::Word> sift(std::span<const abi::Word> records);

  /// Looks for races.
  void check(std::span<const abi::Word> records);

  /// All that the stream's engine does not know. Neither of the others may be running.
  void add_to(format::Merger& merger);

 private:
  engine::FunctionLookup lookup_;
  engine::Options options_;
  std::unique_ptr<Sifter> sifter_;
  std::unique_ptr<RaceFinder> finder_;
};

}  // namespace tbda::races
