// Each access maps to a node in the function that the view looks from: itself if it is written
// there, else the call through which it was reached. An edge with both ends in one execution of one
// call is that call's own affair, and disappears. The others are grouped by ends, kind, variable
// and carrier, with their vectors cut down to the loops of the view's own function.

#include "analyzer/core/fold.h"

#include <algorithm>
#include <map>

#include "analyzer/core/frequency.h"
#include "analyzer/core/storage_names.h"

namespace tbda::graph {
namespace {

/// An edge with the entries of its vectors that the view keeps.
struct Member {
  const format::Edge* edge = nullptr;
  std::size_t first = 0;
  std::size_t size = 0;

  format::DistanceVector cut(const format::DistanceVector& vector) const {
    const auto kept = std::span(vector).subspan(first, size);
    return {kept.begin(), kept.end()};
  }
};

/// The smallest vectors whose counts are exact. A member with an incomplete list may have more
/// pairs at any vector beyond its last, and also at its last once inner entries are cut off.
std::vector<format::Distance> merge_distances(const std::vector<Member>& members) {
  std::map<format::DistanceVector, std::uint64_t> counts;
  for (const Member& member : members) {
    for (const format::Distance& distance : member.edge->distances) {
      counts[member.cut(distance.vector)] += distance.count;
    }
  }
  for (const Member& member : members) {
    if (member.edge->distances_complete()) continue;
    const format::DistanceVector& last = member.edge->distances.back().vector;
    const bool is_cut = member.first + member.size < last.size();
    counts.erase(
        is_cut ? counts.lower_bound(member.cut(last)) : counts.upper_bound(member.cut(last)),
        counts.end());
  }
  std::vector<format::Distance> distances;
  for (const auto& [vector, count] : counts) {
    if (distances.size() < format::max_distances) distances.push_back({vector, count});
  }
  return distances;
}

format::Edge merge(const std::vector<Member>& members) {
  const Member& first = members.front();
  format::Edge merged;
  merged.kind = first.edge->kind;
  merged.minimum = first.cut(first.edge->minimum);
  merged.maximum = first.cut(first.edge->maximum);
  for (const Member& member : members) {
    merged.count += member.edge->count;
    for (std::size_t entry = 0; entry < member.size; ++entry) {
      const std::size_t from = member.first + entry;
      merged.minimum[entry] = std::min(merged.minimum[entry], member.edge->minimum[from]);
      merged.maximum[entry] = std::max(merged.maximum[entry], member.edge->maximum[from]);
    }
  }
  merged.distances = merge_distances(members);
  return merged;
}

class Folder {
 public:
  Folder(const Run& run, const Scope& scope)
      : run_(run), scope_(scope), nodes_by_site_(run.profile().sites.size(), none) {
    for (Index index = 0; index < run.profile().contexts.size(); ++index) add_context(index);
  }

  Parts fold() && {
    for (const format::Edge& edge : run_.profile().edges) {
      if (scope_.holds(edge)) add_edge(edge);
    }
    for (const auto& [key, members] : groups_) add_group(key, members);
    return std::move(parts_);
  }

 private:
  enum class NodeKind : std::uint8_t { access, inlined_call, call, entry };
  using NodeKey = std::tuple<Index, NodeKind, Index, Index>;  // function, kind, index, loop

  struct EdgeKey {
    NodeId source;
    NodeId sink;
    format::Dependence kind;
    std::string_view variable;
    std::string storage;
    std::optional<LoopId> carrier;
    std::size_t loops;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
    auto operator<=>(const EdgeKey&) const = default;
  };

  void add_context(Index index) {
    const format::Context& context = run_.context(index);
    const Index root = scope_.root_of(index);
    Index callee = none;
    if (root != none && root != index) {
      callee = callees_[context.parent];
      if (callee == none && !context.is_loop()) callee = index;
    }
    callees_.push_back(callee);
    const std::optional<LoopId> loop = run_.loop_at(index);
    if (loop && root != none && callee == none) iterations_[*loop] += context.iterations;
  }

  /// The innermost context on the path to this one that belongs to the view's own function.
  Index own_context(Index context) const {
    return callees_[context] == none ? context : run_.context(callees_[context]).parent;
  }

  std::pair<NodeKey, Node> describe(Index site) const {
    const Access& access = run_.access(site);
    const Index callee = callees_[access.context];
    const format::Context& own = run_.context(own_context(access.context));
    const format::Function& function = run_.program().function(own.function);
    Node node{site, std::nullopt, own.function, own.loop};
    const auto keyed = [&](NodeKind kind, Index index) {
      return std::pair(NodeKey(own.function, kind, index, own.loop), node);
    };

    const format::Call* call = callee == none ? nullptr : run_.opening_call(callee);
    if (callee != none && call == nullptr) {
      node.call = Frame{std::nullopt, run_.function_of(callee).name};
      return keyed(NodeKind::entry, run_.context(callee).function);
    }
    const format::Place& place = call != nullptr ? call->place : access.reference->place;
    if (Index outermost = place.inlined_call; outermost != none) {
      while (function.inlined_calls[outermost].parent != none) {
        outermost = function.inlined_calls[outermost].parent;
      }
      node.call = inlined_frames(function, place).front();
      return keyed(NodeKind::inlined_call, outermost);
    }
    if (call == nullptr) return keyed(NodeKind::access, run_.profile().sites[site].reference);
    node.call = Frame{position_of(function, place.location), call->callee};
    return keyed(NodeKind::call, run_.context(callee).call);
  }

  /// Two ends that are `describe`d alike get the same node.
  NodeId node_of(Index site) {
    if (nodes_by_site_[site] == none) {
      const auto [key, node] = describe(site);
      const auto [entry, is_new] = nodes_.try_emplace(key, parts_.nodes.size());
      if (is_new) parts_.nodes.push_back(node);
      nodes_by_site_[site] = entry->second;
    }
    return nodes_by_site_[site];
  }

  void add_edge(const format::Edge& edge) {
    if (edge.carrier != none && callees_[edge.carrier] != none) return;
    const NodeId source = node_of(edge.source);
    const NodeId sink = node_of(edge.sink);
    if (edge.carrier == none && source == sink && parts_.nodes[sink].call) return;

    Member member{&edge};
    if (const Index root = scope_.root_of(edge.shared); root != none) {
      member.first = run_.open_loops(run_.context(root).parent).size();
      member.size = run_.open_loops(own_context(edge.shared)).size() - member.first;
    }
    groups_[{source, sink, edge.kind, run_.variable(edge), storage_of(run_, edge),
             run_.loop_at(edge.carrier), member.size}]
        .push_back(member);
  }

  void add_group(const EdgeKey& key, const std::vector<Member>& members) {
    const Member& first = members.front();
    Edge& edge = parts_.edges.emplace_back();
    edge.source = key.source;
    edge.sink = key.sink;
    edge.variable = key.variable;
    edge.storage = key.storage;
    edge.loops = run_.open_loops(first.edge->shared).subspan(first.first, first.size);
    edge.carrier = key.carrier;
    edge.pairs = &parts_.merged.emplace_back(merge(members));
    if (!key.carrier) return;

    std::vector<const format::Edge*> edges(members.size());
    std::ranges::transform(members, edges.begin(), &Member::edge);
    const Frequency frequency = frequency_of(run_, edges);
    const std::uint64_t iterations = iterations_[*key.carrier];
    edge.iteration_probability = {share(frequency.least, iterations),
                                  share(frequency.most, iterations)};
  }

  const Run& run_;
  const Scope& scope_;
  std::vector<Index> callees_;  // by context: the outermost call on its path that leaves the view
  std::map<LoopId, std::uint64_t> iterations_;  // of the view's own loops
  std::vector<NodeId> nodes_by_site_;
  std::map<NodeKey, NodeId> nodes_;
  std::map<EdgeKey, std::vector<Member>> groups_;
  Parts parts_;
};

}  // namespace

Parts fold(const Run& run, const Scope& scope) { return Folder(run, scope).fold(); }

}  // namespace tbda::graph
