#include "analyzer/compare/linked_runs.h"

#include <algorithm>

namespace tbda::analysis {

using format::Index;
using format::none;

class LinkedRuns::Walk {
 public:
  Walk(const LinkedRuns& runs, const link::LinkedRegion& region)
      : runs_(runs), profile_(runs.profile_), region_(region) {
    for (Index body = 1; body < region.bodies.size(); ++body)
      callees_[{region.bodies[body].caller, region.bodies[body].call}] = body;
    for (const format::Block& block : region.model().blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference == none) continue;
        const link::LinkedRegion::Original& original = region.originals[access.reference];
        references_[{original.body, original.reference}] = access.reference;
      }
    }
  }

  /// `root` is a context of the region's loop.
  void add(Index root, LinkedRun& run) {
    const format::Context& context = profile_.contexts[root];
    run.invocations += context.invocations;
    run.work += context.work;
    run.most_iterations = std::max(run.most_iterations, context.most_iterations);
    run.is_cut_short |= context.early_exits > 0;
    ends_.clear();
    depths_.clear();
    // The model leaves out the way to the end of the program.
    if (!visit(root, 0, 1) && context.early_exits == 0)
      throw link::Unmodelled("ran code that the models of its callees lack");
    for (const auto& [site, reference] : ends_) {
      run.executions[reference] += profile_.sites[site].executions;
      for (const Index edge : runs_.edges_[site]) add_edge(profile_.edges[edge], root, run);
    }
  }

 private:
  /// False if a call or a write ran there that the model lacks.
  bool visit(Index context, Index body, int depth) {
    depths_[context] = depth;
    bool is_covered = !runs_.has_opaque_calls_[context];
    const format::Function& function = profile_.functions[region_.bodies[body].function];
    for (const Index site : runs_.sites_[context]) {
      const Index index = profile_.sites[site].reference;
      const format::Reference& reference = function.references[index];
      if (const auto found = references_.find({body, index}); found != references_.end()) {
        ends_[site] = found->second;
      } else if (reference.storage != format::Storage::scalar) {
        is_covered &= !reference.is_write;
      } else if (body == 0) {
        ends_[site] = index;
      }
    }
    for (const Index child : runs_.children_[context]) {
      const format::Context& inner = profile_.contexts[child];
      const auto callee = callees_.find({body, inner.call});
      if (inner.is_loop()) {
        is_covered &= visit(child, body, depth + 1);
      } else {
        is_covered &= callee != callees_.end() &&
                      region_.bodies[callee->second].function == inner.function &&
                      visit(child, callee->second, depth);
      }
    }
    return is_covered;
  }

  void add_edge(const format::Edge& edge, Index root, LinkedRun& run) const {
    const bool is_in_one_invocation =
        depths_.contains(edge.shared) && (edge.carrier == none || depths_.contains(edge.carrier));
    if (!is_in_one_invocation || !ends_.contains(edge.source)) return;
    const Index carrier = edge.carrier == none   ? none
                          : edge.carrier == root ? region_.loop
                                                 : LinkedRun::inner_loop;
    run.edges[{ends_.at(edge.sink), ends_.at(edge.source), edge.kind, carrier}].push_back(
        {edge, depths_.at(edge.shared)});
  }

  const LinkedRuns& runs_;
  const format::Profile& profile_;
  const link::LinkedRegion& region_;
  std::map<std::pair<Index, Index>, Index> callees_;     // by body and call
  std::map<std::pair<Index, Index>, Index> references_;  // by body and its reference
  std::map<Index, Index> ends_;                          // the references of sites
  std::map<Index, int> depths_;                          // of contexts, in loops
};

LinkedRuns::LinkedRuns(const format::Profile& profile)
    : profile_(profile),
      children_(profile.contexts.size()),
      sites_(profile.contexts.size()),
      has_opaque_calls_(profile.contexts.size()),
      edges_(profile.sites.size()) {
  for (Index index = 0; const format::Context& context : profile.contexts) {
    if (context.is_loop()) contexts_[{context.function, context.loop}].push_back(index);
    if (context.parent != none) children_[context.parent].push_back(index);
    ++index;
  }
  for (const format::CallSite& site : profile.call_sites) {
    if (site.opaque_executions > 0 || !site.recursions.empty())
      has_opaque_calls_[site.context] = true;
  }
  for (Index index = 0; const format::Site& site : profile.sites)
    sites_[site.context].push_back(index++);
  for (Index index = 0; const format::Edge& edge : profile.edges)
    edges_[edge.sink].push_back(index++);
}

LinkedRun LinkedRuns::of(const link::LinkedRegion& region) const {
  LinkedRun run;
  const auto found = contexts_.find({region.bodies[0].function, region.loop});
  if (found == contexts_.end()) return run;
  Walk walk(*this, region);
  for (const Index root : found->second) walk.add(root, run);
  return run;
}

}  // namespace tbda::analysis
