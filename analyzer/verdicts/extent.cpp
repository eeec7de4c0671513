#include "analyzer/verdicts/extent.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace tbda::analysis {
namespace {

/// A profile names the last writers of shared mappings, and its output edges lead to the earlier.
std::vector<bool> find_writers_of_mappings(const format::Profile& profile) {
  std::vector<bool> writes(profile.sites.size());
  for (Index site = 0; site < writes.size(); ++site) {
    writes[site] = profile.sites[site].is_last_in_mapping;
  }
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const format::Edge& edge : profile.edges) {
      if (edge.kind != format::Dependence::output || !writes[edge.sink] || writes[edge.source])
        continue;
      writes[edge.source] = has_grown = true;
    }
  }
  return writes;
}

}  // namespace

class Extents::Walk {
 public:
  Walk(const Extents& index, Extent& extent) : index_(index), run_(index.run_), extent_(extent) {}

  void run() {
    for (const Index root : extent_.facts.contexts) {
      visit(root, {root, none, 0, run_.context(root).iterations});
    }
    while (!reentries_.empty()) {
      const auto [target, path] = reentries_.back();
      reentries_.pop_back();
      extent_.is_recursive |= !seen_.contains(target);
      visit(target, {none, target, path.line, path.iterations, path.call});
    }
    if (!extent_.is_recursive) {
      for (const format::Edge* edge : edges_) add_link(*edge);
    } else {
      for (const format::Edge& edge : run_.profile().edges) add_link(edge);
    }
  }

 private:
  /// How the walk came to a context.
  struct Path {
    Index root;  // the loop's context, or none after a recursive call
    Index callee;
    std::uint32_t line;
    std::uint64_t iterations;  // of the loop that came this way, at most
    const format::Call* call = nullptr;
  };

  void visit(Index context, const Path& path) {
    if (!seen_.insert(context).second) return;
    const Content& content = index_.contents_[context];
    const format::Function& function = run_.function_of(context);
    const auto line_of = [&](const format::Place& place) {
      return path.callee == none ? own_line(function, place) : path.line;
    };
    for (const Index site : content.sites) {
      add_member(site, path, line_of(run_.access(site).reference->place));
    }
    edges_.insert(edges_.end(), content.edges.begin(), content.edges.end());
    for (const format::CallSite* site : content.calls) {
      const format::Call& call = function.calls[site->call];
      for (const Index target : site->recursions) reentries_.emplace_back(target, path);
      if (site->opaque_executions == 0 || call.is_const) continue;
      extent_.effects.push_back(
          {{ObstacleKind::opaque_call, run_.shown_position(context, call.place), call.callee},
           line_of(call.place),
           std::min(path.iterations, site->opaque_executions)});
    }
    for (const Index child : content.children) {
      Path next = path;
      next.iterations = std::min(path.iterations, run_.context(child).invocations);
      if (!run_.context(child).is_loop()) {
        const format::Call* call = run_.opening_call(child);
        if (call != nullptr) next.line = line_of(call->place);
        if (path.callee == none) next.call = call;
        next.callee = child;
      }
      visit(child, next);
    }
  }

  void add_member(Index index, const Path& path, std::uint32_t line) {
    const format::Site& site = run_.profile().sites[index];
    const format::Reference& reference = *run_.access(index).reference;
    if (reference.storage == format::Storage::scalar && path.callee != none) return;
    if (reference.storage == format::Storage::hidden) {
      if (!reference.is_write) return;
      const auto kind =
          reference.variable == format::io_state ? ObstacleKind::io : ObstacleKind::hidden_state;
      extent_.effects.push_back({{kind, run_.access(index).position, reference.variable},
                                 line,
                                 std::min(path.iterations, site.executions)});
      return;
    }
    std::uint64_t bit = 0;
    if (path.root != none) {
      const std::size_t level =
          run_.open_loops(site.context).size() - run_.open_loops(path.root).size();
      bit = std::uint64_t{1} << std::min<std::size_t>(level, 63);
    }
    members_[index] = static_cast<Index>(extent_.members.size());
    extent_.members.push_back({index, &reference, site.executions, path.callee, line,
                               reference.is_step && site.context == path.root,
                               (site.live_in & bit) != 0, (site.live_out_last & bit) != 0,
                               (site.live_out_earlier & bit) != 0, path.call});
    Member& member = extent_.members.back();
    member.writes_mapping = index_.writes_mapping_[index];
    if (path.root == none) return;
    member.replaces_live_in = (site.replaces_live_in & bit) != 0;
    member.origin = origin_of(index_.run_, index, index_.run_.body_of(path.root));
  }

  void add_link(const format::Edge& edge) {
    const auto source = members_.find(edge.source);
    const auto sink = members_.find(edge.sink);
    const bool is_carried = run_.loop_at(edge.carrier) == extent_.loop.id;
    if (source != members_.end() && sink != members_.end()) {
      extent_.links.push_back({&edge, source->second, sink->second, is_carried});
    }
  }

  const Extents& index_;
  const graph::Run& run_;
  Extent& extent_;
  std::unordered_set<Index> seen_;
  std::unordered_map<Index, Index> members_;  // by site
  std::vector<const format::Edge*> edges_;
  std::vector<std::pair<Index, Path>> reentries_;
};

bool Extent::encloses(Index inner) const {
  while (inner != none && inner != loop.index) inner = function.loops[inner].parent;
  return inner != none;
}

Extents::Extents(const graph::Run& run, const graph::LoopTable& loops)
    : run_(run),
      loops_(loops),
      contents_(run.profile().contexts.size()),
      writes_mapping_(find_writers_of_mappings(run.profile())) {
  const format::Profile& profile = run.profile();
  for (Index index = 0; const format::Context& context : profile.contexts) {
    if (context.parent != none) contents_[context.parent].children.push_back(index);
    ++index;
  }
  for (Index index = 0; const format::Site& site : profile.sites) {
    if (site.executions > 0) contents_[site.context].sites.push_back(index);
    ++index;
  }
  for (const format::CallSite& site : profile.call_sites) {
    contents_[site.context].calls.push_back(&site);
  }
  for (const format::Edge& edge : profile.edges) {
    const Index anchor = edge.carrier != none ? edge.carrier : edge.shared;
    if (anchor != none) contents_[anchor].edges.push_back(&edge);
  }
}

Extent Extents::of(LoopId id) const {
  const graph::Loop& loop = run_.program().loop(id);
  Extent extent{loop, run_.program().function(loop.function), loops_[id]};
  Walk(*this, extent).run();
  return extent;
}

std::uint32_t own_line(const format::Function& function, const format::Place& place) {
  std::uint32_t line = place.location.line;
  for (Index at = place.inlined_call; at != none; at = function.inlined_calls[at].parent) {
    line = function.inlined_calls[at].location.line;
  }
  return line;
}

}  // namespace tbda::analysis
