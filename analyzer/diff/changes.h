// How the verdicts differ between two versions of a program.
#pragma once

#include <optional>
#include <vector>

#include "analyzer/core/view.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::analysis {

enum class ChangeKind : std::uint8_t {
  regressed,  // a parallel loop has gained a conflict
  unchecked,  // it may have, and one of the runs cannot tell
  improved,   // a loop has lost its last one
  changed,    // it has another verdict in any other way
  added,
  removed,
  unchanged,
  last = unchanged,
};

struct Change {
  ChangeKind kind;
  std::optional<LoopId> before;
  std::optional<LoopId> after;
};

struct Changes {
  const Verdicts& before;
  const Verdicts& after;
  std::vector<Change> loops;  // by kind, then in the order of the source

  std::size_t count(ChangeKind kind) const;

  /// Why the later profile is partial.
  const std::vector<std::string>& gaps() const { return after.run().profile().gaps; }

  /// Whether the later run shows that no parallel loop was lost.
  bool passes() const;
};

/// The scope is of the later version. Removed loops are listed only if it is the whole program.
Changes find_changes(const Verdicts& before, const Verdicts& after, const graph::Scope& scope);

std::string_view name_of(ChangeKind kind);

}  // namespace tbda::analysis
