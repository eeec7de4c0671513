// The static edges of a whole program against those of a run.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/compare/compared_region.h"
#include "analyzer/core/view.h"

namespace tbda::analysis {

enum class ModelKind : std::uint8_t { scop, approximate, unmodelled };

struct LoopModel {
  graph::LoopId id = 0;
  ModelKind kind = ModelKind::unmodelled;
  std::optional<std::size_t> region;  // in `Comparison::regions`
  std::uint64_t work = 0;

  // Why it has no model.
  graph::Position obstacle;
  std::string reason;
};

struct CheckTotals {
  std::uint64_t agreeing = 0;
  std::uint64_t disagreeing = 0;
  std::uint64_t not_checked = 0;
};

struct ComparisonTotals {
  std::map<ModelKind, std::uint64_t> loops;
  std::map<polyhedral::Status, std::uint64_t> edges;
  std::map<polyhedral::Reason, std::uint64_t> reasons;
  CheckTotals counts;     // of the exact edges in regions that ran
  CheckTotals distances;  // of the exercised edges
  std::uint64_t regions_not_analysed = 0;

  // The pairs of references that GCC takes to be dependent, in regions that ran.
  std::uint64_t gcc_refuted = 0;
  std::uint64_t gcc_never_seen = 0;
  std::uint64_t gcc_seen = 0;

  std::uint64_t gcc_assumed() const { return gcc_refuted + gcc_never_seen + gcc_seen; }
  std::uint64_t disagreements = 0;  // edges
};

struct Comparison {
  std::vector<ComparedRegion> regions;  // in the order of the source, but the linked ones last
  std::vector<LoopModel> loops;         // in the order of the source
  ComparisonTotals totals;
};

/// The profile must hold direct dependences.
Comparison compare(const graph::Run& run);

/// Only the view's loops, their regions, and edges of the view's kind.
Comparison compare(const graph::Run& run, const graph::View& view);

/// The same for these loops, which must be ascending.
Comparison compare(const graph::Run& run, const graph::View& view,
                   std::vector<graph::LoopId> loops);

/// Of those regions that `tbda cc --use` would take, because they are hot and nested.
void estimate_gains(const graph::Run& run, Comparison& comparison);

/// That of its first loop.
graph::Position region_position(const format::Function& function, format::Index region);

std::string_view name_of(ModelKind kind);
std::string_view name_of(polyhedral::Status status);
std::string_view name_of(polyhedral::Reason reason);
std::string_view name_of(polyhedral::Outcome outcome);

/// Null is "not-analysed".
std::string_view name_of(const format::GccPair* pair);

}  // namespace tbda::analysis
