// The dependences in what a thread other than the first runs on its own.
//
// It forgets all memory whenever another thread has run. So what it finds in one execution of a
// parallel region follows from those records alone, and an execution that repeats is only counted.
// It is analysed once when the result is asked for, which most programs never need.
#pragma once

#include <map>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/format/merge.h"
#include "runtime/races/repeats.h"
#include "runtime/races/steps.h"

namespace tbda::races {

class OwnEngine {
 public:
  /// All three must outlive it. `kept_bytes` is as in `Repeats`.
  OwnEngine(const engine::FunctionLookup& lookup, const engine::Options& options,
            std::size_t& kept_bytes);
  OwnEngine(const OwnEngine&) = delete;

  bool is_in_region() const { return is_in_region_; }
  void begin_region();
  void add(Records records) { repeats_.add(records); }
  /// Other threads may have written anywhere.
  void forget_memory();
  void end_region();

  void add_to(format::Merger& merger);

 private:
  struct Execution {
    std::vector<const Repeats::Kept*> chunks;
    std::uint64_t count = 0;
  };

  const engine::FunctionLookup& lookup_;
  const engine::Options& options_;
  engine::Engine engine_;
  Repeats repeats_;
  std::map<engine::Digest, Execution> repeated_;
  bool is_in_region_ = false;
};

}  // namespace tbda::races
