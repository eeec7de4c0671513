// The ways in which a run has shown a directive to be wrong.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::check {

enum class FaultKind : std::uint8_t {
  iterations,  // two of them conflict
  sections,
  threads,
  no_barrier,
  tasks,
  lanes,
  unordered,    // no `depend(sink:)` covers a dependence
  stale_value,  // an iteration reads from a private copy what an earlier one left
  no_value,
  lost_value,
  wrong_operator,
  wrong_step,
  last = wrong_step,
};

struct Touch {
  graph::Position position;
  bool is_write = false;
  bool is_protected = false;
  std::optional<format::Operator> update = {};
  std::optional<std::uint64_t> iteration = {};  // its logical number, from 0
};

struct Fault {
  FaultKind kind = FaultKind::iterations;
  std::string variable = {};  // both are empty if the source has no name
  std::string storage = {};
  Touch source = {};  // the directive itself, where one access is at fault
  Touch sink = {};
  std::int64_t distance = 0;  // between lanes
  format::Doubt doubt = format::Doubt::no_doubt;
};

/// The gravest first, and one for each storage and pair of lines.
std::vector<Fault> find_faults(const analysis::Verdicts& verdicts,
                               const graph::GivenDirective& given);

/// What the run has found the loop to do with the variable of this name, or null.
const analysis::Variable* variable_in(const analysis::Verdicts& verdicts,
                                      const graph::GivenDirective& given, std::string_view name);

std::string_view name_of(FaultKind kind);

}  // namespace tbda::check
