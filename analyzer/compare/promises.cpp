// `restrict` on `p` promises that, while the function runs, nothing that is written is reached both
// through `p` and in another way. Where that is broken, some edge within one call of the function
// joins two ways of which one may be `p`. It can lie anywhere in the function or its callees:
//
//   *flag = 1; for (...) to[i] = from[i];    with flag == to + 3, an output edge rules out both
//
// A pointer of unknown origin may be any parameter, and so may whatever the run did not see.
#include "analyzer/compare/promises.h"

#include <algorithm>

#include "analyzer/core/origins.h"

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;

class PromiseCheck {
 public:
  explicit PromiseCheck(const graph::Run& run)
      : run_(run), suspects_(run.profile().functions.size()) {}

  std::vector<std::set<Index>> find() && {
    for (const format::CallSite& site : run_.profile().call_sites) check(site);
    for (const format::Site& site : run_.profile().sites) check(site);
    for (const format::Edge& edge : run_.profile().edges) check(edge);
    std::vector<std::set<Index>> found(suspects_.size());
    for (Index function = 0; function < found.size(); ++function) {
      const std::set<Index>& suspects = suspects_[function];
      if (suspects.contains(any_parameter)) continue;
      const std::vector<format::Reference>& references =
          run_.profile().functions[function].references;
      for (Index index = 0; index < references.size(); ++index) {
        const format::Derivation& from = references[index].role.from;
        if (from.is_direct && !suspects.contains(from.parameter)) found[function].insert(index);
      }
    }
    return found;
  }

 private:
  static constexpr Index any_parameter = none;
  static constexpr Index no_parameter = none - 1;

  /// The parameter by which a site gets at its bytes, as seen from one function.
  Index way_of(Index site, Index body) const {
    const format::Reference& reference = *run_.access(site).reference;
    if (reference.role.home != format::Home::pointee ||
        reference.storage != format::Storage::memory) {
      return no_parameter;
    }
    const Index own_body = run_.body_of(run_.access(site).context);
    if (own_body == body && reference.role.from.is_direct) return reference.role.from.parameter;
    const auto [argument, is_direct] = origin_of(run_, site, body);
    if (argument == nullptr || !is_direct) return any_parameter;
    if (argument->home != format::Home::pointee) return no_parameter;
    return argument->from.is_direct ? argument->from.parameter : any_parameter;
  }

  /// Recursion folds several calls into one context, where they cannot be told apart.
  void check(const format::CallSite& site) {
    const bool is_const = run_.function_of(site.context).calls[site.call].is_const;
    if ((site.opaque_executions > 0 && !is_const) || !site.recursions.empty()) {
      suspect_all_around(site.context);
    }
  }

  /// A step has no edges, so none would show that a parameter reaches its counter.
  void check(const format::Site& site) {
    const format::Reference& reference = run_.function_of(site.context).references[site.reference];
    if (reference.is_step && reference.role.home != format::Home::local) {
      suspect_all_around(site.context);
    }
  }

  void suspect_all_around(Index context) {
    for (Index at = context; at != none; at = run_.context(at).parent) {
      suspects_[run_.context(at).function].insert(any_parameter);
    }
  }

  /// One call holds both ends if its context does, and no loop around that carries the edge.
  void check(const format::Edge& edge) {
    source_path_.clear();
    for (Index at = run_.access(edge.source).context; at != none; at = run_.context(at).parent) {
      source_path_.push_back(at);
    }
    for (Index at = run_.access(edge.sink).context; at != none; at = run_.context(at).parent) {
      // A context's index is above those of the contexts around it.
      if (run_.context(at).is_loop() || (edge.carrier != none && edge.carrier < at) ||
          std::ranges::count(source_path_, at) == 0) {
        continue;
      }
      const Index source = way_of(edge.source, at);
      const Index sink = way_of(edge.sink, at);
      // Even one pointer of unknown origin may be a parameter at one end, and not at the other.
      if (source != sink || sink == any_parameter)
        suspects_[run_.context(at).function].insert({source, sink});
    }
  }

  const graph::Run& run_;
  std::vector<std::set<Index>> suspects_;  // by function: the parameters that may have broken it
  std::vector<Index> source_path_;
};

}  // namespace

std::vector<std::set<Index>> find_restrictable_references(const graph::Run& run) {
  if (!run.profile().gaps.empty())
    return std::vector<std::set<Index>>(run.profile().functions.size());
  return PromiseCheck(run).find();
}

}  // namespace tbda::analysis
