// Which loops get a directive.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/parallelize/directive.h"

namespace tbda::parallelize {

/// Costs are in units of work.
struct Machine {
  std::uint32_t cores = 8;
  std::optional<double> fork_cost;  // by default it follows the length of the run
  double sync_cost = 50;
  bool speculates = false;  // the program will be built with `tbda cc --speculate`
};

struct Refusal {
  graph::LoopId loop = 0;
  std::string reason;
};

using Directives = std::vector<Directive>;

struct Plan {
  std::map<std::string, SourceText> sources;  // by path
  Directives directives;                      // the most gainful first
  std::vector<Refusal> refusals;              // of loops that would have been chosen
};

/// Throws `Error` if a source file has changed since the program was built.
Plan make_plan(const analysis::Verdicts& verdicts, const Machine& machine);

double predicted_speedup(const analysis::Verdicts& verdicts, const Directives& directives);

/// What the patched program must be built with, in words.
std::string_view build_needs(const Directives& directives);

/// The insertions into each file.
std::map<const SourceText*, std::vector<Insertion>> edits_of(const Directives& directives);

/// Files are named from the current directory.
void write_patch(const Directives& directives, std::ostream& out);

}  // namespace tbda::parallelize
