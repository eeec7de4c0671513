#include "analyzer/page/edge_groups.h"

#include <algorithm>
#include <map>

#include "analyzer/compare/remedies.h"

namespace tbda::report {
namespace {

using polyhedral::ComparedEdge;

std::string_view outcome_of(const ComparedEdge& edge) {
  if (edge.disagrees()) return "disagrees";
  return edge.reason ? analysis::name_of(*edge.reason) : "exercised";
}

/// For an edge that no loop carries: the innermost around its sink, or else the region's first.
format::Index loop_of_sink(const format::Function& notes, const analysis::ComparedRegion& region,
                           const ComparedEdge& edge) {
  const std::vector<format::Block>& blocks = notes.model.regions[region.region].blocks;
  const format::Index around = notes.references[edge.name.sink].place.loop;
  const bool is_listed = !region.linked && around != format::none &&
                         std::ranges::find(blocks, around, &format::Block::loop) != blocks.end();
  return is_listed ? around : blocks[0].loop;
}

}  // namespace

std::vector<EdgeGroup> edge_groups(const graph::Program& program,
                                   const analysis::ComparedRegion& region, format::Index loop) {
  const format::Function& notes = analysis::notes_of(program, region);
  const auto belongs = [&](const ComparedEdge& edge) {
    if (edge.name.carrier != format::none) return edge.name.carrier == loop;
    return edge.disagrees() && loop_of_sink(notes, region, edge) == loop;
  };

  // Each group is the region with only some of its edges.
  std::map<std::pair<std::string_view, std::string>, analysis::ComparedRegion> parts;
  const auto part = [&](std::string_view outcome, const std::string& remedy) -> auto& {
    const analysis::ComparedRegion empty{{region.function, region.region}, region.linked};
    return parts.try_emplace({outcome, remedy}, empty).first->second;
  };
  for (const ComparedEdge& edge : region.edges) {
    if (belongs(edge))
      part(outcome_of(edge), analysis::remedy_in_words(notes, edge)).edges.push_back(edge);
  }
  for (const format::GccPair* pair : region.gcc.refuted) {
    if (pair->loop == loop) part("refuted", "").gcc.refuted.push_back(pair);
  }

  std::vector<EdgeGroup> groups;
  groups.reserve(parts.size());
  for (const auto& [key, some] : parts) {
    std::vector<CompareRow> rows = compare_rows(program, some, true);
    groups.push_back({key.first, rows.front().remedy, some.edges.size() + some.gcc.refuted.size(),
                      std::move(rows)});
  }
  std::ranges::stable_sort(groups, {}, [](const EdgeGroup& group) {
    return std::pair(group.rows.front().rank, -static_cast<std::int64_t>(group.edges));
  });
  return groups;
}

}  // namespace tbda::report
