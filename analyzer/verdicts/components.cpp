#include "analyzer/verdicts/components.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <unordered_set>

namespace tbda::analysis {
namespace {

/// The stretches of the body. Its arcs lead from a dependence's sink to its source, so that Boost,
/// which numbers a component after those that it reaches, gives them in the order of execution.
class BodyGraph {
 public:
  explicit BodyGraph(const std::vector<format::Lines>& stretches)
      : stretches_(stretches), graph_(stretches.size()) {}

  /// `none` for a line of the header.
  Index node_at(std::uint32_t line) const {
    const auto found = std::ranges::lower_bound(stretches_, line, {}, &format::Lines::last);
    return found != stretches_.end() && found->first <= line ? found - stretches_.begin() : none;
  }

  void depend(std::uint32_t source_line, std::uint32_t sink_line) {
    const Index source = node_at(source_line);
    const Index sink = node_at(sink_line);
    if (source != none && sink != none) boost::add_edge(sink, source, graph_);
  }

  void tie(std::uint32_t a, std::uint32_t b) {
    depend(a, b);
    depend(b, a);
  }

  /// Returns the number of components.
  std::size_t number_components() {
    numbers_.resize(stretches_.size());
    return boost::strong_components(graph_, numbers_.data());
  }

  Index component_at(std::uint32_t line) const {
    return node_at(line) == none ? none : numbers_[node_at(line)];
  }

 private:
  const std::vector<format::Lines>& stretches_;
  boost::adjacency_list<boost::setS, boost::vecS, boost::directedS> graph_;
  std::vector<Index> numbers_;
};

bool binds_whole_body(const Conflict& conflict) {
  return conflict.kind == ConflictKind::exit || conflict.kind == ConflictKind::overwrite;
}

}  // namespace

std::vector<Component> find_components(const Extent& extent, const std::vector<Storage>& storages,
                                       const std::vector<Conflict>& conflicts,
                                       const std::vector<LinePair>& assumed) {
  const std::vector<format::Lines>& stretches = extent.notes().shape.stretches;
  if (stretches.empty()) return {};
  std::vector<Component> whole{
      {{{stretches.front().first, stretches.back().last}}, !conflicts.empty()}};
  const auto is_unknown = [](const Effect& effect) { return effect.obstacle.hides_conflicts(); };
  if (extent.is_recursive || std::ranges::any_of(conflicts, binds_whole_body) ||
      std::ranges::any_of(extent.effects, is_unknown)) {
    return whole;
  }

  BodyGraph body(stretches);
  for (const Link& link : extent.links) {
    body.depend(extent.members[link.source].line, extent.members[link.sink].line);
  }
  for (const auto& [source, sink] : assumed) {
    if (body.node_at(source) == none || body.node_at(sink) == none) return whole;
    body.depend(source, sink);
  }
  for (const Storage& storage : storages) {
    // Registers have no edges within an iteration, and locals none from one to the next.
    const Member& first = *storage.members.front();
    const auto is_transient = [&](const Member* member) {
      return member->reference->storage == format::Storage::scalar ||
             (member->callee == none && member->role().home == format::Home::local &&
              extent.encloses(member->role().scope));
    };
    if (first.is_own_step || !std::ranges::any_of(storage.members, is_transient)) continue;
    for (const Member* member : storage.members) body.tie(first.line, member->line);
  }
  for (const Effect& effect : extent.effects) body.tie(extent.effects.front().line, effect.line);

  std::vector<Component> components(body.number_components());
  for (const format::Lines& lines : stretches) {
    components[body.component_at(lines.first)].lines.push_back(lines);
  }
  std::unordered_set<const format::Edge*> conflicting;
  for (const Conflict& conflict : conflicts) conflicting.insert(conflict.edge);
  for (const Link& link : extent.links) {
    if (!conflicting.contains(link.edge)) continue;
    const Index source = body.component_at(extent.members[link.source].line);
    const Index sink = body.component_at(extent.members[link.sink].line);
    if (source == none || sink == none) return whole;
    components[sink].has_conflict |= source == sink;
  }
  for (const Effect& effect : extent.effects) {
    if (body.component_at(effect.line) == none) return whole;
    components[body.component_at(effect.line)].has_conflict = true;
  }
  return components;
}

}  // namespace tbda::analysis
