// Which loops get a directive.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/patch/edit.h"
#include "analyzer/patch/machine.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::parallelize {

struct Refusal {
  graph::LoopId loop = 0;
  std::string reason;  // empty if that is its verdict
};

using Edits = std::vector<Edit>;

struct Plan {
  std::map<std::string, SourceText> sources;  // by path
  Edits edits;                                // the most gainful first
  std::vector<graph::LoopId> threaded;        // ascending, with each instance of a template
  std::vector<graph::LoopId> given;           // those of them that have a directive already
  double given_gain = 0;
  std::vector<Refusal> refusals;  // of the hot loops that stay serial
};

/// Throws `Error` if a source file has changed since the program was built.
Plan make_plan(const analysis::Verdicts& verdicts, const Machine& machine,
               const std::string& source_folder);

/// The same choice, from the profile alone: the edits have no insertions.
Plan draft_plan(const analysis::Verdicts& verdicts, const Machine& machine);

/// On an input of production size.
double predicted_speedup(const analysis::Verdicts& verdicts, const Edits& edits, double given_gain);

/// What the patched program must be built with, in words.
std::string_view build_needs(const Edits& edits);

/// The insertions into each file.
std::map<const SourceText*, std::vector<Insertion>> insertions_of(const Edits& edits);

/// Files are named from the current directory.
void write_patch(const Edits& edits, std::ostream& out);

}  // namespace tbda::parallelize
