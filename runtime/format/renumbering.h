// Rewrites the indices by which the records of a profile refer to each other.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::format {

/// Each vector holds the new index at the position of the old.
struct Renumbering {
  std::vector<Index> functions;
  std::vector<Index> contexts;
  std::vector<Index> sites;

  Index context(Index old) const { return old == none ? none : contexts[old]; }

  void apply(Context& record) const {
    record.parent = context(record.parent);
    record.function = functions[record.function];
  }

  void apply(CallSite& record) const {
    record.context = context(record.context);
    for (Index& target : record.recursions) target = context(target);
    std::sort(record.recursions.begin(), record.recursions.end());
  }

  void apply(Site& record) const { record.context = context(record.context); }

  void apply(Edge& record) const {
    record.source = sites[record.source];
    record.sink = sites[record.sink];
    record.shared = context(record.shared);
    record.carrier = context(record.carrier);
  }

  void apply(RegionRun& record) const { record.function = functions[record.function]; }

  void apply(Item& record) const {
    if (record.function != none) record.function = functions[record.function];
  }

  void apply(DirectiveRun& record) const {
    apply(record.directive);
    for (std::vector<Item>* items : {&record.own_storage, &record.opaque_calls}) {
      for (Item& item : *items) apply(item);
      std::ranges::sort(*items, std::less());
    }
  }

  void apply(Breach& record) const {
    for (Item* item : {&record.directive, &record.source, &record.sink}) apply(*item);
  }
};

}  // namespace tbda::format
