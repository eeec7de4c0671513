#include "polyhedral/model/scop.h"

#include <algorithm>
#include <span>

#include "polyhedral/model/wraps.h"

namespace tbda::polyhedral {
namespace {

/// The statements share their outer `depth` loops.
isl::schedule schedule_within(const Structure& structure,
                              std::span<const Scop::Statement> statements, int depth,
                              bool is_backwards) {
  std::optional<isl::schedule> all;
  while (!statements.empty()) {
    const Index block = statements[0].first;
    const auto is_in_same_loop = [&](const Scop::Statement& other) {
      return structure.common_depth(block, other.first) > depth;
    };
    const std::size_t in_loop =
        std::ranges::find_if_not(statements, is_in_same_loop) - statements.begin();
    const isl::schedule next =
        in_loop == 0 ? isl::schedule::from_domain(statements[0].second)
                     : loop_around(schedule_within(structure, statements.first(in_loop), depth + 1,
                                                   is_backwards),
                                   depth, is_backwards);
    all = !all ? next : is_backwards ? sequence(next, *all) : sequence(*all, next);
    statements = statements.subspan(std::max<std::size_t>(in_loop, 1));
  }
  return all.value();
}

}  // namespace

Scop::Scop(isl::ctx ctx, const Structure& structure, const Doubts& doubts)
    : structure_(structure),
      footprints_(structure.sites().size()),
      endless_(isl::set::empty(isl::space::unit(ctx))) {
  Domains found = settle_wraps(ctx, doubts);
  for (Index block = 0; block < found.blocks.size(); ++block) {
    Domain& domain = found.blocks[block];
    started_.push_back(domain.iterations);
    if (structure.is_header(block))
      endless_ = endless_.unite(domain.iterations.subtract(found.ending[block]).params());
    domain.iterations = domain.iterations.intersect(found.ending[block]).coalesce();
    full_domains_.push_back(domain.iterations);
    domains_.push_back({prefix(domain.iterations, structure.depth(block)), domain.is_exact});
  }
  for (Index array = 0; array < structure.region().arrays.size(); ++array) {
    add_array(array, found.blocks, !doubts.arrays.contains(array));
  }
  find_approximate_loops(found);
}

Domains Scop::settle_wraps(isl::ctx ctx, const Doubts& doubts) {
  for (std::set<Index> wrapping = doubts.wraps;;) {
    evaluator_ = std::make_unique<Evaluator>(ctx, structure_, wrapping, doubts.trusted_loads);
    Domains domains = find_domains(structure_, *evaluator_);
    Wraps wraps = check_wraps(structure_, *evaluator_, domains);
    if (wraps.happening.empty()) {
      assumptions_ = std::move(wraps.assumed);
      return domains;
    }
    wrapping.merge(wraps.happening);
  }
}

void Scop::add_array(Index array, const std::vector<Domain>& domains, bool may_assume) {
  Layout layout = lay_out(array, structure_, *evaluator_, domains, may_assume);
  units_.push_back(layout.unit);
  if (layout.assumed) assumptions_.push_back(*layout.assumed);
  for (auto& [site, footprint] : layout.sites) {
    const Index block = structure_.sites()[site].block;
    const auto narrow = [&](isl::map& map) {
      map = domain_prefix(map, structure_.depth(block))
                .intersect_domain(domains_[block].iterations)
                .coalesce();
    };
    narrow(footprint.elements);
    if (footprint.beyond_unknown) narrow(*footprint.beyond_unknown);
    footprints_[site] = footprint;
  }
}

void Scop::find_approximate_loops(const Domains& domains) {
  approximate_loops_ = domains.data_guarded;
  are_loops_counted_ = domains.data_bounded.empty();
  const auto is_data_bounded = [&](Index loop) { return domains.data_bounded.contains(loop); };
  for (Index block = 0; block < domains_.size(); ++block) {
    const std::vector<Index>& loops = structure_.loops_around(block);
    if (std::ranges::any_of(loops, is_data_bounded)) {
      approximate_loops_.insert(loops.begin(), loops.end());
    }
  }
  for (Index site = 0; site < footprints_.size(); ++site) {
    const std::vector<Index>& loops = structure_.loops_around(structure_.sites()[site].block);
    if (!footprints_[site].is_exact) approximate_loops_.insert(loops.begin(), loops.end());
  }
}

std::string Scop::describe(const Assumption& assumption) const {
  if (!assumption.violations) return assumption.claim;
  const isl::set& possible = symbols().type_ranges();
  return assumption.claim + "; false if " + symbols().condition(*assumption.violations, possible);
}

isl::schedule Scop::schedule(const std::vector<Statement>& statements, bool is_backwards) const {
  return schedule_within(structure_, statements, 0, is_backwards);
}

}  // namespace tbda::polyhedral
