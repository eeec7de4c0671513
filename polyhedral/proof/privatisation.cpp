#include "polyhedral/proof/privatisation.h"

#include <algorithm>

#include "polyhedral/dependences/dataflow.h"
#include "polyhedral/proof/arrays.h"

namespace tbda::polyhedral {
namespace {

/// Whether all of the block's iterations have run when `later` does. Data may decide whether
/// both run, as long as it decides nothing in the loops that are around the block alone.
bool is_certain_for(const Scop& scop, Index block, Index later) {
  const Structure& structure = scop.structure();
  const int shared = structure.common_depth(block, later);
  if (shared == structure.depth(block)) return structure.dominates(block, later);
  const std::vector<format::Block>& blocks = structure.region().blocks;
  Index header = none;
  for (Index other = 0; other < blocks.size(); ++other) {
    if (structure.common_depth(other, block) <= shared) continue;
    if (header == none) {
      header = other;
      continue;
    }
    const auto is_exact = [&](const format::Branch& branch) {
      return scop.evaluator().truth(branch.condition).is_exact;
    };
    if (!std::ranges::all_of(blocks[other].branches, is_exact)) return false;
  }
  return structure.dominates(header, later);
}

bool sets_all_bits(const Site& site) {
  return site.is_write() && !site.reference->role.sets_bit_field;
}

/// From each execution of the read to the elements that its own iteration is sure to have written.
isl::map written_before(const Scop& scop, std::span<const Index> sites, Index read) {
  const Structure& structure = scop.structure();
  const Index later = structure.sites()[read].block;
  isl::map written = isl::map::empty(scop.footprint(read).elements.space());
  for (const Index write : sites) {
    if (!sets_all_bits(structure.sites()[write]) || !scop.footprint(write).is_exact) continue;
    const Index block = structure.sites()[write].block;
    const int shared = structure.common_depth(block, later);
    const isl::map all = all_pairs(scop.domain(block).iterations, scop.domain(later).iterations);
    isl::map earlier = isl::map::empty(all.space());
    const bool is_certain = scop.is_certain(write);
    if (write < read && (is_certain || is_certain_for(scop, block, later)))
      earlier = equal_at_first(all, shared);
    for (int level = 1; is_certain && level < shared; ++level)
      earlier = earlier.unite(carried_at(all, level));
    written = written.unite(earlier.reverse().apply_range(scop.footprint(write).elements));
  }
  return written.coalesce();
}

isl::set no_elements(const Scop& scop, std::span<const Index> sites) {
  return isl::set::empty(scop.footprint(sites.front()).elements.space().range());
}

}  // namespace

isl::set exposed_elements(const Scop& scop, Index array) {
  const std::vector<Index> sites = sites_of(scop.structure(), array);
  isl::set exposed = no_elements(scop, sites);
  for (const Index at : sites) {
    if (!scop.structure().sites()[at].is_read()) continue;
    exposed =
        exposed.unite(scop.footprint(at).elements.subtract(written_before(scop, sites, at)).range())
            .coalesce();
  }
  return exposed;
}

isl::map written_elements(const Scop& scop, Index array, bool is_sure) {
  const std::vector<Index> sites = sites_of(scop.structure(), array);
  const isl::set elements = no_elements(scop, sites);
  isl::map written = all_pairs(universe(elements.ctx(), 1), elements);
  for (const Index at : sites) {
    const Site& site = scop.structure().sites()[at];
    if (is_sure ? sets_all_bits(site) && scop.is_certain(at) : site.is_write())
      written = written.unite(domain_prefix(scop.footprint(at).elements, 1)).coalesce();
  }
  return written;
}

isl::set whole_iterations(const Scop& scop, const format::OpenMpLoop& loop) {
  const Index latch = scop.structure().latch_of(scop.structure().region().blocks[0].loop);
  return scop.domain(loop.header.is_precounted || latch == none ? 0 : latch).iterations;
}

isl::set unrewritten(const Scop& scop, const format::OpenMpLoop& loop, Index array) {
  const isl::set iterations = whole_iterations(scop, loop);
  const isl::map next =
      dimension_of(iterations, 0).add_constant(1).as_map().intersect_range(iterations);
  return written_elements(scop, array, false)
      .intersect_domain(next.domain())
      .subtract(next.apply_range(written_elements(scop, array, true)))
      .wrap()
      .params();
}

}  // namespace tbda::polyhedral
