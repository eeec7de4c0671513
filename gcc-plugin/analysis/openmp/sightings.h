// What the code around a loop shows of a pointer: that it is set when the loop starts, or that
// nothing needs its array afterwards.
#pragma once

#include "gcc-plugin/analysis/openmp/spelling.h"

namespace tbda::plugin::openmp {

class Sightings {
 public:
  Sightings(const Candidate& loop, const Speller& speller)
      : loop_(loop), speller_(speller.as_written()) {}

  /// `pointer` is the value of a variable at the loop.
  std::optional<format::Sighting> of_variable(tree pointer) const;

  /// `path` is source for a pointer in memory.
  std::optional<format::Sighting> of_path(const std::string& path);

  /// Source for a test, which may be empty, under which the path can be evaluated ahead of the
  /// loop: the function has then just read a member of the structure that it ends in.
  std::optional<std::string> test_for_reading(const std::string& path);

 private:
  struct Load {
    gimple* statement;
    std::string place;  // source
  };

  const std::vector<Load>& earlier_loads();

  /// Of those that are wanted, the one with the least between it and the loop.
  std::optional<format::Sighting> best_of(const std::function<bool(const Load&)>& is_wanted);

  const Candidate& loop_;
  Speller speller_;
  std::optional<std::vector<Load>> earlier_loads_;
  std::map<std::string, std::optional<std::string>> tests_;  // by the path of a structure
};

/// Whether the function allocates it, and outside the loop only tests and frees it.
bool is_only_freed_outside(const Candidate& loop, tree pointer);

/// Whether outside the loop the local vector is only made, given a size, and destroyed.
bool is_only_sized_outside(const Candidate& loop, tree vector);

}  // namespace tbda::plugin::openmp
