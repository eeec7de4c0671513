#include "runtime/format/canonical.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "runtime/format/renumbering.h"

namespace tbda::format {
namespace {

/// The old indices, in their new order.
using Order = std::vector<Index>;

template <class Record, class Key>
Order order_by(const std::vector<Record>& records, const Key& key) {
  Order order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return key(records[a]) < key(records[b]); });
  return order;
}

/// Returns the new index of each record.
template <class Record>
std::vector<Index> rearrange(std::vector<Record>& records, const Order& order) {
  std::vector<Record> arranged;
  arranged.reserve(records.size());
  std::vector<Index> new_indices(records.size());
  for (const Index old : order) {
    new_indices[old] = arranged.size();
    arranged.push_back(std::move(records[old]));
  }
  records = std::move(arranged);
  return new_indices;
}

template <class Record, class Key>
std::vector<Index> renumber_and_sort(std::vector<Record>& records, const Renumbering& renumbering,
                                     const Key& key) {
  for (Record& record : records) renumbering.apply(record);
  return rearrange(records, order_by(records, key));
}

Order depth_first(const std::vector<Context>& contexts, const std::vector<Index>& functions) {
  Order siblings = order_by(contexts, [&](const Context& context) {
    return std::tuple(context.loop, context.call, functions[context.function]);
  });
  // Filled backwards, since the last of a stack comes off first.
  std::vector<Index> pending;
  std::vector<std::vector<Index>> children(contexts.size());
  std::ranges::reverse(siblings);
  for (const Index index : siblings) {
    const Index parent = contexts[index].parent;
    (parent == none ? pending : children[parent]).push_back(index);
  }
  Order order;
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[order.back()].begin(), children[order.back()].end());
  }
  return order;
}

auto place_in_source(const Function& function) {
  const Location& at = function.location;
  return std::tie(function.files[at.file].path, at.line, at.column, function.name,
                  function.identity);
}

}  // namespace

void put_in_canonical_order(Profile& profile) {
  Renumbering to;
  to.functions = rearrange(profile.functions, order_by(profile.functions, place_in_source));
  to.contexts = rearrange(profile.contexts, depth_first(profile.contexts, to.functions));
  for (Context& context : profile.contexts) to.apply(context);

  to.sites = renumber_and_sort(
      profile.sites, to, [](const Site& site) { return std::tie(site.context, site.reference); });
  renumber_and_sort(profile.call_sites, to,
                    [](const CallSite& site) { return std::tie(site.context, site.call); });
  renumber_and_sort(profile.edges, to, [](const Edge& edge) {
    return std::tie(edge.source, edge.sink, edge.kind, edge.shared, edge.carrier);
  });
  renumber_and_sort(profile.region_runs, to,
                    [](const RegionRun& run) { return std::tie(run.function, run.region); });
  renumber_and_sort(profile.directive_runs, to,
                    [](const DirectiveRun& run) { return run.directive; });
  renumber_and_sort(profile.breaches, to, [](const Breach& breach) {
    return std::tie(breach.directive, breach.kind, breach.source, breach.sink);
  });
  renumber_and_sort(profile.divided_loops, to, [](const Item& loop) { return loop; });
}

}  // namespace tbda::format
