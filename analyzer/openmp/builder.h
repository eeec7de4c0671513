// The one place that decides which directive a loop can have.
#pragma once

#include <map>
#include <set>
#include <span>

#include "analyzer/core/loop_facts.h"
#include "analyzer/link/program.h"
#include "analyzer/openmp/program_facts.h"
#include "analyzer/verdicts/findings.h"

namespace tbda::openmp {

/// Where updates that may collide are made atomic, and indices are inspected. Elsewhere they are an
/// assumption.
enum class Atomics : std::uint8_t {
  wherever_possible,  // but sums go to copies of a known size where they can
  as_last_resort,     // and else to copies that grow
  instead_of_copies,
  where_the_run_collided,
};

class Builder {
 public:
  /// `findings` are by the ids of the loops. All three must outlive it.
  Builder(const graph::Run& run, const graph::LoopTable& facts,
          std::span<const analysis::Findings> findings);

  /// The directive is right for each instance of the loop's function. The run must have shown no
  /// conflict that the construct leaves. Throws `Declined`. Any thread may call it.
  Directive build(graph::LoopId id, Construct construct,
                  Atomics atomics = Atomics::wherever_possible) const;

  /// One for so many loops, from this one inwards, which `collapsible_loops` must allow.
  Directive build_collapsed(graph::LoopId id, int loops) const;

  const ProgramFacts& program() const { return program_; }

 private:
  /// A loop of the profile's functions.
  struct Instance {
    format::Index function;
    format::Index loop;
  };
  struct Request {
    Construct construct;
    Atomics atomics = Atomics::wherever_possible;
    int collapsed = 1;
  };
  class Writer;

  Directive build(graph::LoopId id, Request request) const;

  /// Whether the clauses differ only in variables that this instance of a template leaves alone.
  bool can_also_have(const Instance& instance, const Words& needed, const Words& given) const;

  const graph::Run& run_;
  const graph::LoopTable& facts_;
  std::span<const analysis::Findings> findings_;
  ProgramFacts program_;
  link::Program linked_program_;
  std::map<graph::Position::Key, std::vector<Instance>> instances_;
};

/// It finds a minimum or a maximum together with its place. A run takes that for a conflict.
bool has_selection(const format::OpenMpLoop& loop);

/// Edges are all that holds the loop back, and the run would have shown any other.
bool has_only_dependences(const analysis::Findings& findings);

}  // namespace tbda::openmp
