// Everything that ran while a loop was open, in all of its contexts and callees.
#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/core/loop_facts.h"
#include "analyzer/core/origins.h"
#include "analyzer/verdicts/findings.h"

namespace tbda::analysis {

/// A site, as the loop sees it.
struct Member {
  Index site = 0;
  const format::Reference* reference = nullptr;
  std::uint64_t executions = 0;
  Index callee = none;     // the context of the body of its function, unless that is the loop's own
  std::uint32_t line = 0;  // of the loop's text that led to it
  bool is_own_step = false;
  bool live_in = false;
  bool live_out_last = false;
  bool live_out_earlier = false;
  const format::Call* call = nullptr;  // of the loop's text that led to it, if one did
  bool replaces_live_in = true;
  Origin origin = {};           // of a callee's, among the arguments of that call
  bool writes_mapping = false;  // it may have written to a shared mapping

  const format::ReferenceRole& role() const { return reference->role; }
};

/// An edge with both ends in one invocation of the loop.
struct Link {
  const format::Edge* edge = nullptr;
  Index source = 0;  // a member
  Index sink = 0;
  bool is_carried = false;  // by this loop
};

/// A call that did I/O, used a library's hidden state, or entered code that the run did not see.
struct Effect {
  Obstacle obstacle;
  std::uint32_t line = 0;        // of the loop's text that led to it
  std::uint64_t iterations = 0;  // at most so many made the call
};

struct Extent {
  const graph::Loop& loop;
  const format::Function& function;
  const graph::LoopFacts& facts;
  std::vector<Member> members = {};  // without the registers of callees
  std::vector<Link> links = {};
  std::vector<Effect> effects = {};
  // A call within it led back to a function around it. Then it may list more than ran within it,
  // and its members tell nothing of liveness beyond its own activation.
  bool is_recursive = false;

  const format::Loop& notes() const { return function.loops[loop.index]; }

  /// Whether a loop of the same function is this one or lies within it.
  bool encloses(Index inner) const;
};

class Extents {
 public:
  Extents(const graph::Run& run, const graph::LoopTable& loops);

  Extent of(LoopId id) const;

 private:
  class Walk;

  /// What stands directly in a context.
  struct Content {
    std::vector<Index> children;
    std::vector<Index> sites;
    std::vector<const format::CallSite*> calls;
    std::vector<const format::Edge*> edges;  // it carries them, or else is their innermost loop
  };

  const graph::Run& run_;
  const graph::LoopTable& loops_;
  std::vector<Content> contents_;
  std::vector<bool> writes_mapping_;  // by site
};

/// The line of the function's own text that leads to the place.
std::uint32_t own_line(const format::Function& function, const format::Place& place);

}  // namespace tbda::analysis
