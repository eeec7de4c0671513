// Takes apart the stream of a thread that leads OpenMP teams.
//
//   all records of a team                                  ─►  the race checker
//   the first thread's, and its guests' within a loop      ─►  the caller, for the stream's engine
//   the other threads' in the code that they all run       ─►  an engine for each
//
// As long as the other threads cannot tell themselves from the first, they only repeat what it
// does. Their engines are then left out of the profile.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/format/merge.h"

namespace tbda::races {

class Dispatcher {
 public:
  Dispatcher(engine::FunctionLookup lookup, engine::Options options);
  ~Dispatcher();

  /// Takes whole records, and returns those for the stream's engine. They last until the next call.
  /// Throws as `Engine::consume` does.
  std::span<const abi::Word> sift(std::span<const abi::Word> records);

  /// All that the stream's engine does not know.
  void add_to(format::Merger& merger);

 private:
  class Teams;

  engine::FunctionLookup lookup_;
  engine::Options options_;
  std::unique_ptr<Teams> teams_;
};

}  // namespace tbda::races
