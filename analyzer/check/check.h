// Holds each directive of a program against its runs and the static proof.
#pragma once

#include "analyzer/check/faults.h"

namespace tbda::check {

/// From the worst.
enum class Status : std::uint8_t { wrong, not_checked, observed, proved, not_run, last = not_run };

struct Judgement {
  const graph::GivenDirective* given = nullptr;
  Status status = Status::not_run;
  std::vector<Fault> faults = {};          // the witness first
  std::string reason = {};                 // why it is not checked
  std::vector<std::string> needless = {};  // sentences on clauses that could go
};

struct Check {
  const analysis::Verdicts& verdicts;
  std::vector<Judgement> judgements = {};  // in the order of the source, one for all copies of each
  std::vector<graph::LoopId> undirected =
      {};  // hot parallel loops without threads, the hottest first

  std::size_t count(Status status) const;
  /// Why the check fails. Empty if it passes.
  std::string failure() const;
};

Check check_directives(const analysis::Verdicts& verdicts);

std::string_view name_of(Status status);

}  // namespace tbda::check
