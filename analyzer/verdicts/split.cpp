// The run's components only suggest a split. They are found again with every dependence that the
// static model allows, which joins what this input happened to keep apart:
//
//   x[i] = y[i - 1];
//   if (rare[i]) x[i] = 0;    never ran, yet it has to stay between the two
//   y[i] = x[i];
#include "analyzer/verdicts/split.h"

#include <algorithm>

#include "analyzer/verdicts/components.h"
#include "polyhedral/dependences/precedences.h"

namespace tbda::analysis {
namespace {

constexpr double least_free_share = 0.1;  // of the loop's accesses

bool has_line(const Component& component, std::uint32_t line) {
  return std::ranges::any_of(component.lines, [&](const format::Lines& lines) {
    return lines.first <= line && line <= lines.last;
  });
}

std::vector<format::Lines> worthwhile_lines(const Extent& extent,
                                            const std::vector<Component>& components) {
  const auto accesses = [&](auto counts) {
    double sum = 0;
    for (const Member& member : extent.members) {
      if (!member.is_own_step && counts(member)) sum += static_cast<double>(member.executions);
    }
    return sum;
  };
  std::vector<format::Lines> lines;
  double freed = 0;
  for (const Component& component : components) {
    const auto is_inside = [&](const Member& member) { return has_line(component, member.line); };
    const auto is_result = [&](const Member& m) { return is_inside(m) && m.reference->is_write; };
    if (component.has_conflict || accesses(is_result) == 0) continue;
    freed += accesses(is_inside);
    lines.insert(lines.end(), component.lines.begin(), component.lines.end());
  }
  if (freed < least_free_share * accesses([](const Member&) { return true; })) return {};
  std::ranges::sort(lines, {}, &format::Lines::first);
  return lines;
}

/// A split would change what lies between two readings.
bool has_timer(const Extent& extent) {
  return std::ranges::any_of(extent.function.references, [&](const format::Reference& reference) {
    return reference.storage == format::Storage::hidden &&
           reference.variable == format::clock_state && extent.encloses(reference.place.loop);
  });
}

}  // namespace

std::vector<format::Lines> find_free_lines(const Extent& extent,
                                           const std::vector<Storage>& storages,
                                           const Findings& findings) {
  const format::LoopShape& shape = extent.notes().shape;
  if (findings.conflicts.empty() || shape.has_breaks || !shape.has_counted_test ||
      has_timer(extent) || std::ranges::any_of(findings.obstacles, &Obstacle::hides_conflicts) ||
      worthwhile_lines(extent, findings.components).empty()) {
    return {};
  }
  const auto line_of = [&](Index reference) {
    return own_line(extent.function, extent.function.references[reference].place);
  };
  const auto are_apart = [&](Index a, Index b) {
    return std::ranges::none_of(findings.components, [&](const Component& component) {
      return has_line(component, line_of(a)) && has_line(component, line_of(b));
    });
  };
  const auto precedences =
      polyhedral::find_precedences(extent.function, extent.loop.index, are_apart);
  if (!precedences) return {};
  std::vector<LinePair> assumed;
  for (const auto& [source, sink] : *precedences) {
    assumed.emplace_back(line_of(source), line_of(sink));
    // It may be the header's, which every part would have to repeat.
    const std::uint32_t header = extent.notes().location.line;
    if (assumed.back().first == header || assumed.back().second == header) return {};
  }
  return worthwhile_lines(extent, find_components(extent, storages, findings.conflicts, assumed));
}

}  // namespace tbda::analysis
