#include "runtime/format/merge.h"

#include <algorithm>

#include "runtime/format/canonical.h"
#include "runtime/format/codec.h"
#include "runtime/format/renumbering.h"
#include "runtime/format/validate.h"

namespace tbda::format {
namespace {

/// Joins two ascending lists of counted values and keeps the smallest. A value that is among the
/// smallest of the whole is among the smallest of each part that has it, so its count is exact.
template <class Entry, class Value>
void keep_smallest(std::vector<Entry>& into, const std::vector<Entry>& more, Value Entry::*value,
                   std::uint64_t Entry::*count, std::size_t most) {
  const auto is_before = [&](const Entry& a, const Entry& b) { return a.*value < b.*value; };
  for (const Entry& entry : more) {
    const auto place = std::lower_bound(into.begin(), into.end(), entry, is_before);
    if (place != into.end() && !is_before(entry, *place)) {
      (*place).*count += entry.*count;
    } else {
      into.insert(place, entry);
    }
    if (into.size() > most) into.pop_back();
  }
}

template <class Value>
void unite(std::vector<Value>& into, const std::vector<Value>& more) {
  std::set<Value> all(into.begin(), into.end());
  all.insert(more.begin(), more.end());
  into.assign(all.begin(), all.end());
}

void combine(Function& into, const Function& more) {
  if (into == more) return;
  require(identity_of(into) == identity_of(more), "function");
  for (std::size_t file = 0; file < into.files.size(); ++file) {
    into.files[file].name = std::min(into.files[file].name, more.files[file].name);
  }
}

void combine(Context& into, const Context& more) {
  into.invocations += more.invocations;
  into.iterations += more.iterations;
  into.most_iterations = std::max(into.most_iterations, more.most_iterations);
  into.early_exits += more.early_exits;
  into.work += more.work;
  into.unobserved += more.unobserved;
  into.longest_iterations += more.longest_iterations;
  into.unwatched += more.unwatched;
  into.longest_window = std::max(into.longest_window, more.longest_window);
}

void combine(CallSite& into, const CallSite& more) {
  into.executions += more.executions;
  into.opaque_executions += more.opaque_executions;
  unite(into.recursions, more.recursions);
}

void combine(Site& into, const Site& more) {
  into.executions += more.executions;
  into.live_in |= more.live_in;
  into.live_out_last |= more.live_out_last;
  into.live_out_earlier |= more.live_out_earlier;
  into.replaces_live_in |= more.replaces_live_in;
  into.is_last_in_mapping |= more.is_last_in_mapping;
}

void combine(Edge& into, const Edge& more) {
  into.count += more.count;
  into.sink_executions += more.sink_executions;
  into.carrier_iterations += more.carrier_iterations;
  into.region_count += more.region_count;
  for (std::size_t entry = 0; entry < into.minimum.size(); ++entry) {
    into.minimum[entry] = std::min(into.minimum[entry], more.minimum[entry]);
    into.maximum[entry] = std::max(into.maximum[entry], more.maximum[entry]);
  }
  keep_smallest(into.distances, more.distances, &Distance::vector, &Distance::count, max_distances);
}

void combine(RegionRun& into, const RegionRun& more) {
  into.executions += more.executions;
  keep_smallest(into.tuples, more.tuples, &ParameterTuple::values, &ParameterTuple::executions,
                max_parameter_tuples);
  for (std::size_t parameter = 0; parameter < into.hull.size(); ++parameter) {
    if (const std::optional<Interval>& other = more.hull[parameter]) {
      const Interval own = into.hull[parameter].value_or(*other);
      into.hull[parameter] = {std::min(own.low, other->low), std::max(own.high, other->high)};
    }
  }
}

void combine(DirectiveRun& into, const DirectiveRun& more) {
  into.in_team += more.in_team;
  into.alone += more.alone;
  into.outside += more.outside;
  into.most_units = std::max(into.most_units, more.most_units);
  into.is_personal |= more.is_personal;
  unite(into.own_storage, more.own_storage);
  unite(into.opaque_calls, more.opaque_calls);
}

void combine(Breach& into, const Breach& more) {
  into.doubt = std::min(into.doubt, more.doubt);
  into.is_source_protected |= more.is_source_protected;
  into.is_sink_protected |= more.is_sink_protected;
  into.units = std::min(into.units, more.units);
}

}  // namespace

template <class Record, class... Key>
Index Merger::Table<Record, Key...>::add(const Record& record, Key... key) {
  const auto [entry, is_new] = indices.try_emplace({key...}, records.size());
  is_new ? records.push_back(record) : combine(records[entry->second], record);
  return entry->second;
}

Index Merger::add(const Function& function) { return functions_.add(function, function.identity); }

void Merger::add(const Profile& part) {
  if (pairs_.value_or(part.pairs) != part.pairs) {
    throw Error("relates other pairs than the profiles before it; make all with the same --pairs");
  }
  pairs_ = part.pairs;
  work_ += part.work;
  has_peers_ |= part.has_peers;
  gaps_.insert(part.gaps.begin(), part.gaps.end());

  Renumbering to;
  for (const Function& function : part.functions) to.functions.push_back(add(function));
  for (Context context : part.contexts) {
    to.apply(context);
    to.contexts.push_back(
        contexts_.add(context, context.parent, context.function, context.loop, context.call));
  }
  for (CallSite site : part.call_sites) {
    to.apply(site);
    call_sites_.add(site, site.context, site.call);
  }
  for (Site site : part.sites) {
    to.apply(site);
    to.sites.push_back(sites_.add(site, site.context, site.reference));
  }
  for (Edge edge : part.edges) {
    to.apply(edge);
    edges_.add(edge, edge.source, edge.sink, edge.kind, edge.shared, edge.carrier);
  }
  for (RegionRun run : part.region_runs) {
    to.apply(run);
    region_runs_.add(run, run.function, run.region);
  }
  for (DirectiveRun run : part.directive_runs) {
    to.apply(run);
    directive_runs_.add(run, run.directive);
  }
  for (Breach breach : part.breaches) {
    to.apply(breach);
    breaches_.add(breach, breach.directive, breach.kind, breach.source, breach.sink);
  }
  for (Item loop : part.divided_loops) {
    to.apply(loop);
    divided_loops_.insert(loop);
  }
}

Profile Merger::result() const {
  Profile profile;
  profile.functions = functions_.records;
  profile.contexts = contexts_.records;
  profile.call_sites = call_sites_.records;
  profile.sites = sites_.records;
  profile.edges = edges_.records;
  profile.region_runs = region_runs_.records;
  profile.directive_runs = directive_runs_.records;
  profile.breaches = breaches_.records;
  profile.divided_loops.assign(divided_loops_.begin(), divided_loops_.end());
  profile.pairs = pairs_.value_or(Pairs::direct);
  profile.work = work_;
  profile.has_peers = has_peers_;
  profile.gaps.assign(gaps_.begin(), gaps_.end());
  put_in_canonical_order(profile);
  return profile;
}

}  // namespace tbda::format
