#include "testsuite/reference/dependences.h"

#include <algorithm>

namespace tbda::reference {
namespace {

using format::Dependence;

std::uint64_t liveness_bit(std::size_t level) {
  return std::uint64_t{1} << std::min<std::size_t>(level, 63);
}

void remember(const Access& access, History& history) {
  history.all.push_back(&access);
  if (!access.is_write) {
    history.reads_since_write.push_back(&access);
    return;
  }
  history.reads_since_write.clear();
  // A step must not hide that something else in the loop wrote the induction variable.
  const Access* last = history.last_write;
  if (last == nullptr || last->is_step || !access.steps_around(*last)) history.last_write = &access;
}

}  // namespace

void Dependences::add(const Access& sink, const std::vector<History*>& touched) {
  // Sets, since a pair counts once however many bytes it shares.
  std::set<const Access*> all_sources;
  std::set<const Access*> last_writes;
  for (History* history : touched) {
    for (const Access* source : sources(*history, sink)) all_sources.insert(source);
    last_writes.insert(history->last_write);
    if (sink.is_write) mark_replacement(*history, sink);
    remember(sink, *history);
  }
  for (const Access* source : all_sources) add_pair(*source, sink);
  if (sink.is_write) return;
  for (const Access* write : last_writes) mark_liveness(write, sink);
}

std::vector<const Access*> Dependences::sources(const History& history, const Access& sink) const {
  if (profile_.pairs == format::Pairs::all) return history.all;

  std::vector<const Access*> found;
  if (history.last_write != nullptr) found.push_back(history.last_write);
  if (!sink.is_write) return found;
  std::map<std::pair<Index, Index>, const Access*> latest;  // by site and carrier
  for (const Access* read : history.reads_since_write) {
    latest[{read->site, relate(*read, sink).carrier}] = read;
  }
  for (const auto& [key, read] : latest) found.push_back(read);
  return found;
}

/// Innermost first.
std::vector<Index> Dependences::loops_on_path(Index context) const {
  std::vector<Index> loops;
  for (Index at = context; at != none; at = profile_.contexts[at].parent) {
    if (profile_.contexts[at].is_loop()) loops.push_back(at);
  }
  return loops;
}

Dependences::Relation Dependences::relate(const Access& source, const Access& sink) const {
  const std::vector<Iteration>& from = source.loops;
  const std::vector<Iteration>& to = sink.loops;
  const std::size_t depth = std::min(from.size(), to.size());
  Relation relation;
  std::size_t level = 0;

  // The invocations that hold both ends, down to the carrier.
  for (; level < depth && from[level].invocation == to[level].invocation; ++level) {
    relation.shared = to[level].invocation->context;
    if (from[level].number != to[level].number) {
      relation.carrier = relation.shared;
      break;
    }
  }
  relation.distance.resize(loops_on_path(relation.shared).size());
  if (relation.carrier == none) return relation;
  relation.sink_iteration = to[level];
  relation.distance.back() = to[level].number - from[level].number;

  // Below the carrier the ends lie in different invocations, which may be of the same loops.
  for (++level; level < depth; ++level) {
    const Index context = to[level].invocation->context;
    const std::vector<Index> path = loops_on_path(context);
    const bool is_child = path.size() > 1 && path[1] == relation.shared;
    if (from[level].invocation->context != context || !is_child) break;
    relation.shared = context;
    relation.distance.push_back(to[level].number - from[level].number);
  }
  return relation;
}

void Dependences::add_pair(const Access& source, const Access& sink) {
  if (!source.is_write && !sink.is_write) return;
  if (source.steps_around(sink) || sink.steps_around(source)) return;
  const Dependence kind = !sink.is_write    ? Dependence::flow
                          : source.is_write ? Dependence::output
                                            : Dependence::anti;
  const Relation relation = relate(source, sink);
  if (sink.is_scalar && (kind != Dependence::flow || relation.carrier == none)) return;

  Occurrences& edge = edges_[{source.site, sink.site, kind, relation.shared, relation.carrier}];
  ++edge.distances[relation.distance];
  edge.sink_times.insert(sink.time);
  if (relation.carrier != none) edge.carrier_iterations.insert(relation.sink_iteration);
  if (region_start_ && source.time >= *region_start_) ++edge.region_count;
}

/// For each loop on the path of the access's context, innermost first, the iteration that holds it.
/// Where recursion has several invocations open, that of the latest.
std::vector<Iteration> Dependences::folded_loops(const Access& access) const {
  std::vector<Iteration> loops;
  for (const Index context : loops_on_path(profile_.sites[access.site].context)) {
    loops.push_back(*std::find_if(access.loops.rbegin(), access.loops.rend(), [&](Iteration open) {
      return open.invocation->context == context;
    }));
  }
  return loops;
}

void Dependences::mark_replacement(const History& history, const Access& write) {
  if (history.reads_since_write.empty()) return;
  for (std::size_t level = 0; const Iteration loop : folded_loops(write)) {
    const std::uint64_t bit = liveness_bit(level++);
    const auto is_inside = [&](const Access* one) { return one && one->lies_in(loop.invocation); };
    if (!is_inside(history.last_write) &&
        std::ranges::any_of(history.reads_since_write, is_inside)) {
      profile_.sites[write.site].replaces_live_in |= bit;
    }
  }
}

void Dependences::mark_liveness(const Access* write, const Access& read) {
  for (std::size_t level = 0; const Iteration loop : folded_loops(read)) {
    const std::uint64_t bit = liveness_bit(level++);
    if (write == nullptr || !write->lies_in(loop.invocation)) {
      profile_.sites[read.site].live_in |= bit;
    }
  }
  if (write == nullptr) return;
  format::Site& writer = profile_.sites[write->site];
  for (std::size_t level = 0; const Iteration loop : folded_loops(*write)) {
    const std::uint64_t bit = liveness_bit(level++);
    if (const auto last = loop.invocation->last_iteration) {
      (loop.number >= *last ? writer.live_out_last : writer.live_out_earlier) |= bit;
    }
  }
}

std::vector<format::Edge> Dependences::edges() const {
  std::vector<format::Edge> edges;
  for (const auto& [key, seen] : edges_) {
    format::Edge& edge = edges.emplace_back();
    std::tie(edge.source, edge.sink, edge.kind, edge.shared, edge.carrier) = key;
    edge.sink_executions = seen.sink_times.size();
    edge.carrier_iterations = seen.carrier_iterations.size();
    edge.region_count = seen.region_count;
    edge.minimum = edge.maximum = seen.distances.begin()->first;
    for (const auto& [vector, count] : seen.distances) {
      edge.count += count;
      if (edge.distances.size() < format::max_distances) edge.distances.push_back({vector, count});
      for (std::size_t entry = 0; entry < vector.size(); ++entry) {
        edge.minimum[entry] = std::min(edge.minimum[entry], vector[entry]);
        edge.maximum[entry] = std::max(edge.maximum[entry], vector[entry]);
      }
    }
  }
  return edges;
}

}  // namespace tbda::reference
