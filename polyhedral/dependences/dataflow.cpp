// Each access depends on the last certain write of its element, and on all uncertain ones since.
// From reads that gives the flow dependences, from writes the output dependences, and from reads
// with time running backwards the anti dependences. Each pair keeps its element until the end, as
// source -> [sink -> element], because the rules that then thin the pairs out are about elements.
#include "polyhedral/dependences/dataflow.h"

#include <algorithm>

#include "polyhedral/dependences/last_writes.h"

namespace tbda::polyhedral {
namespace {

using format::Dependence;

std::string name_of(Index site) { return "A" + std::to_string(site); }
Index site_of(const isl::id& name) { return std::stoul(name.name().substr(1)); }

/// How many of the region's loops lie around a site's own, if it steps an induction variable and
/// the other site is in that loop too.
std::optional<int> stepped_depth(const Structure& structure, Index step, Index other) {
  const Site& site = structure.sites()[step];
  const int depth = structure.depth(site.block);
  const bool is_shared =
      structure.common_depth(site.block, structure.sites()[other].block) == depth;
  if (site.reference == nullptr || !site.reference->is_step || depth == 0 || !is_shared) return {};
  return depth - 1;
}

class Dataflow {
 public:
  Dataflow(const Scop& scop, Index array, Purpose purpose, const EdgeFilter& filter)
      : scop_(scop), structure_(scop.structure()), purpose_(purpose), filter_(filter) {
    for (Index site = 0; site < structure_.sites().size(); ++site) {
      if (structure_.sites()[site].access->array == array) sites_.push_back(site);
    }
    for (const Index site : sites_) {
      if (structure_.sites()[site].is_read()) continue;
      are_writes_certain_ = are_writes_certain_ && scop.is_certain(site) && overwrites(site);
      are_writes_affine_ = are_writes_affine_ && scop.footprint(site).is_exact;
    }
  }

  std::vector<StaticEdge> find() {
    const auto is_write = [&](Index site) { return structure_.sites()[site].is_write(); };
    const auto write = std::ranges::find_if(sites_, is_write);
    if (write == sites_.end() || !has_candidates()) return {};
    find(Dependence::flow);
    if (!structure_.sites()[*write].is_scalar()) {
      find(Dependence::output);
      find(Dependence::anti);
    }
    return std::move(edges_);
  }

 private:
  std::vector<StaticEdge> candidates(Index source, Index sink) const {
    std::vector<StaticEdge> edges = candidate_edges(structure_, source, sink, purpose_);
    std::erase_if(edges, std::not_fn(std::cref(filter_)));
    return edges;
  }

  bool has_candidates() const {
    return std::ranges::any_of(sites_, [&](Index source) {
      return std::ranges::any_of(sites_,
                                 [&](Index sink) { return !candidates(source, sink).empty(); });
    });
  }

  /// A step leaves another write of its own loop in place as the last one.
  bool overwrites(Index write) const {
    return std::ranges::none_of(sites_, [&](Index other) {
      const Site& site = structure_.sites()[other];
      return site.is_write() && !site.reference->is_step && stepped_depth(structure_, write, other);
    });
  }

  isl::union_map last_writes(Dependence kind) const {
    const isl::union_map nothing = isl::union_map::empty(scop_.symbols().type_ranges().ctx());
    isl::union_map asked = nothing;
    isl::union_map certain = nothing;
    isl::union_map uncertain = nothing;
    isl::union_map ends = nothing;
    std::vector<Scop::Statement> statements;
    for (const Index index : sites_) {
      const Site& site = structure_.sites()[index];
      if (site.is_read() && kind == Dependence::output) continue;
      const isl::map elements = scop_.footprint(index).elements.set_domain_tuple(name_of(index));
      statements.emplace_back(site.block, elements.domain().space().universe_set());
      if (kind == Dependence::output ? site.is_write() : site.is_read()) {
        asked = asked.unite(elements);
      }
      if (site.is_write()) {
        isl::union_map& writes = scop_.is_certain(index) && overwrites(index) ? certain : uncertain;
        writes = writes.unite(elements);
      } else if (!site.is_read() && scop_.is_certain(index)) {
        ends = ends.unite(elements);
      }
    }
    if (asked.is_empty()) return nothing;
    const isl::schedule schedule = scop_.schedule(statements, kind == Dependence::anti);
    if (uncertain.is_empty() && ends.is_empty()) return find_last_writes(asked, certain, schedule);
    return isl::union_access_info(asked)
        .set_must_source(certain)
        .set_may_source(uncertain)
        .set_kill(ends)
        .set_schedule(schedule)
        .compute_flow()
        .full_may_dependence();
  }

  void find(Dependence kind) {
    last_writes(kind).foreach_map([&](isl::map pairs) {
      if (kind == Dependence::anti)
        pairs = pairs.uncurry().reverse().range_reverse().reverse().curry();
      const isl::map ends = pairs.range_factor_domain();
      const Index source = site_of(ends.domain_tuple_id());
      const Index sink = site_of(ends.range_tuple_id());
      std::vector<StaticEdge> edges = candidates(source, sink);
      if (!edges.empty()) pairs = without_overwritten(pairs, source, sink);
      for (StaticEdge& edge : edges) add(edge, pairs);
    });
  }

  /// The pairs of iterations, with the names of the sites and with every element.
  isl::map lifted(const isl::map& iterations, Index source, Index sink) const {
    const isl::map pairs =
        iterations.set_domain_tuple(name_of(source)).set_range_tuple(name_of(sink));
    const isl::set elements = scop_.footprint(sink).elements.space().range().universe_set();
    return all_pairs(pairs.wrap(), elements).curry();
  }

  /// A write under a condition on data is still certain for a sink that it dominates.
  isl::map without_overwritten(isl::map pairs, Index source, Index sink) const {
    const Index block = structure_.sites()[sink].block;
    for (const Index write : sites_) {
      const Site& site = structure_.sites()[write];
      const int depth = structure_.depth(site.block);
      if (write >= sink || site.is_read() || scop_.is_certain(write) ||
          !scop_.footprint(write).is_exact || !structure_.dominates(site.block, block) ||
          structure_.common_depth(site.block, block) < depth || !overwrites(write)) {
        continue;
      }
      const isl::map to_write = equal_at_first(
          all_pairs(scop_.domain(block).iterations, scop_.domain(site.block).iterations), depth);
      const isl::map earlier = earlier_pairs(source, write).apply_range(to_write.reverse());
      const isl::map written =
          to_write.apply_range(scop_.footprint(write).elements).set_domain_tuple(name_of(sink));
      pairs = pairs.subtract(lifted(earlier, source, sink).intersect_range(written.wrap()));
    }
    return pairs;
  }

  isl::map earlier_pairs(Index first, Index second) const {
    const isl::map all = all_pairs(scop_.domain_of_site(first).iterations.space().universe_set(),
                                   scop_.domain_of_site(second).iterations.space().universe_set());
    const int shared =
        structure_.common_depth(structure_.sites()[first].block, structure_.sites()[second].block);
    isl::map earlier = first < second ? equal_at_first(all, shared) : isl::map::empty(all.space());
    for (int level = 0; level < shared; ++level) earlier = earlier.unite(carried_at(all, level));
    return earlier;
  }

  /// Whether the source is a write at a fixed address, which another always replaces before the
  /// carrier moves on. That holds even where data decides whether they run.
  bool is_always_replaced(const StaticEdge& edge) const {
    if (edge.kind == Dependence::anti || edge.carrier == none) return false;
    const format::Access& source = *structure_.sites()[edge.source].access;
    if (!source.row.empty() || scop_.evaluator().settled_depth(source.offset) > 0 ||
        scop_.evaluator().settled_depth(source.size) > 0) {
      return false;
    }
    const Index latch = structure_.latch_of(edge.carrier);
    return latch != none && std::ranges::any_of(sites_, [&](Index write) {
             const Site& site = structure_.sites()[write];
             return write > edge.source && site.is_write() &&
                    site.access->offset == source.offset && site.access->size == source.size &&
                    overwrites(write) &&
                    structure_.region().blocks[site.block].loop == edge.carrier &&
                    structure_.dominates(site.block, latch);
           });
  }

  void add(StaticEdge& edge, const isl::map& all) {
    if (is_always_replaced(edge)) return;
    const Footprint& source = scop_.footprint(edge.source);
    const Footprint& sink = scop_.footprint(edge.sink);
    isl::map pairs = all.intersect(lifted(possible_pairs(scop_, edge), edge.source, edge.sink));
    if (pairs.intersect_params(scop_.symbols().type_ranges()).is_empty()) return;

    edge.is_exact =
        are_writes_certain_ && scop_.is_certain(edge.source) && scop_.is_certain(edge.sink);
    edge.is_non_affine = !are_writes_affine_ || !source.is_exact || !sink.is_exact;
    // Of one reference's reads of an element, only the latest counts.
    if (edge.kind == Dependence::anti && edge.is_exact && purpose_ == Purpose::counting) {
      pairs = pairs.reverse().lexmax().reverse();
    }
    edge.direct = unnamed(pairs.range_factor_domain()).coalesce();
    edges_.push_back(edge);
  }

  const Scop& scop_;
  const Structure& structure_;
  Purpose purpose_;
  const EdgeFilter& filter_;
  std::vector<Index> sites_;
  bool are_writes_certain_ = true;
  bool are_writes_affine_ = true;
  std::vector<StaticEdge> edges_;
};

}  // namespace

std::vector<StaticEdge> find_dataflow(const Scop& scop, Index array, Purpose purpose,
                                      const EdgeFilter& filter) {
  return Dataflow(scop, array, purpose, filter).find();
}

std::vector<StaticEdge> candidate_edges(const Structure& structure, Index source, Index sink,
                                        Purpose purpose) {
  const Site& from = structure.sites()[source];
  const Site& to = structure.sites()[sink];
  if (!from.reference || !to.reference || (from.is_read() && to.is_read())) return {};
  const Dependence kind = from.is_read() ? Dependence::anti
                          : to.is_read() ? Dependence::flow
                                         : Dependence::output;
  const int shared = structure.common_depth(from.block, to.block);
  const bool has_uncarried =
      structure.precedes(source, sink) && (!from.is_scalar() || purpose == Purpose::ordering);
  const int levels = std::min({shared + (has_uncarried ? 1 : 0),
                               stepped_depth(structure, source, sink).value_or(shared + 1),
                               stepped_depth(structure, sink, source).value_or(shared + 1)});
  std::vector<StaticEdge> edges;
  for (int level = 0; level < levels; ++level) {
    const Index carrier = level < shared ? structure.loops_around(to.block)[level] : none;
    edges.push_back({source, sink, kind, level, carrier});
  }
  return edges;
}

isl::map ordered_pairs(const Scop& scop, const StaticEdge& edge) {
  const isl::map all = all_pairs(scop.domain_of_site(edge.source).iterations,
                                 scop.domain_of_site(edge.sink).iterations);
  return edge.carrier == none ? equal_at_first(all, edge.level) : carried_at(all, edge.level);
}

isl::map possible_pairs(const Scop& scop, const StaticEdge& edge) {
  const Footprint& source = scop.footprint(edge.source);
  const Footprint& sink = scop.footprint(edge.sink);
  const isl::map order = ordered_pairs(scop, edge);
  if (!source.beyond_unknown || !sink.beyond_unknown || source.unknown != sink.unknown ||
      edge.level < sink.settled) {
    return order;
  }
  return order.intersect(source.beyond_unknown->apply_range(sink.beyond_unknown->reverse()));
}

}  // namespace tbda::polyhedral
