// A loop together with all that it calls, as a region whose accesses can be held against a run.
// Unlike a `LinkedLoop` it merges no accesses, and knows the calls that lead to each.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

struct LinkedRegion {
  /// The loop's own function, or one call within the loop. They are numbered as in an `Access`.
  struct Body {
    Index function = 0;
    Index caller = none;  // an earlier body
    Index call = none;    // in the caller's function
  };

  /// What a reference of `function` stands for.
  struct Original {
    Index body = none;  // none for a read that only records what the model trusts
    Index reference = none;
  };

  /// Those of the last two kinds begin within an iteration.
  enum class Life : std::uint8_t { outer, stack, heap };

  /// As `Draft` describes it, with this as its only region.
  format::Function function;
  Index loop = 0;
  std::vector<Body> bodies;
  std::vector<Original> originals;  // by reference
  std::vector<Life> lives;          // by array

  format::Region& model() { return function.model.regions[0]; }
  const format::Region& model() const { return function.model.regions[0]; }
};

/// Whether the notes have a model of the loop in which a callee could take its place.
bool can_link(const format::Loop& loop);

/// Throws `Unmodelled`, also for code without a model that no run came to.
LinkedRegion link_region(const Program& program, Index function, Index loop);

/// Whether `inner`, which may be `none`, is the loop `outer` or lies within it.
bool is_within_loop(const format::Function& function, Index inner, Index outer);

}  // namespace tbda::link
