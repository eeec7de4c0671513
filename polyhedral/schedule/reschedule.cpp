// The static edges alone do not hold a program together. A new order must also keep the values that
// pass in registers within an iteration, and let a test of data come before what it decides.
// Registers count as expanded: reusing one orders nothing.
#include "polyhedral/schedule/reschedule.h"

#include <isl/options.h>

#include <algorithm>

#include "polyhedral/schedule/nest.h"

namespace tbda::polyhedral {
namespace {

constexpr std::uint64_t scheduler_budget = 4 * step_budget;
constexpr const char* over_budget = "isl takes more than its budget";

class Rescheduler {
 public:
  explicit Rescheduler(const Scop& scop)
      : scop_(scop),
        structure_(scop.structure()),
        statements_(structure_.statements()),
        ctx_(scop.symbols().type_ranges().ctx()) {
    // Without bounds on the coefficients, the search for a schedule need not end.
    isl_options_set_schedule_max_coefficient(ctx_.get(), 20);
    isl_options_set_schedule_max_constant_term(ctx_.get(), 20);
    isl_options_set_schedule_maximize_band_depth(ctx_.get(), 1);
  }

  Nest nest(const std::vector<StaticEdge>& edges) const {
    isl::union_set domain = isl::union_set::empty(ctx_);
    for (const Index block : statements_) domain = domain.unite(iterations(block));
    isl::union_map order = order_within_iterations();
    for (const StaticEdge& edge : edges) order = order.unite(between_statements(structure_, edge));
    order = order.subtract(domain.identity()).coalesce();
    const isl::schedule schedule = isl::schedule_constraints::on_domain(domain)
                                       .set_validity(order)
                                       .set_coincidence(order)
                                       .set_proximity(order)
                                       .compute_schedule();
    return write_nest(schedule, order);
  }

 private:
  isl::set iterations(Index block) const {
    return named(scop_.domain(block).iterations, statement_name(block));
  }

  /// Whether a test of data lies between the two.
  bool may_decide(Index first, Index second) const {
    const std::vector<format::Block>& blocks = structure_.region().blocks;
    for (Index block = first + 1; block <= second; ++block) {
      const auto is_decisive = [&](const format::Branch& branch) {
        return structure_.has_data(branch.condition) && structure_.reaches(first, branch.from);
      };
      if (structure_.reaches(block, second) &&
          std::ranges::any_of(blocks[block].branches, is_decisive)) {
        return true;
      }
    }
    return false;
  }

  isl::union_map order_within_iterations() const {
    isl::union_map order = isl::union_map::empty(ctx_);
    for (const Index second : statements_) {
      const std::vector<Index>& inputs = structure_.region().blocks[second].inputs;
      for (const Index first : statements_) {
        if (std::ranges::count(inputs, first) == 0 && !may_decide(first, second)) continue;
        const isl::map all = all_pairs(iterations(first), iterations(second));
        order = order.unite(equal_at_first(all, structure_.common_depth(first, second)));
      }
    }
    return order;
  }

  const Scop& scop_;
  const Structure& structure_;
  std::vector<Index> statements_;
  isl::ctx ctx_;
};

Nest nest_under(Analysis& analysis, const std::vector<StaticEdge>& edges) {
  Nest nest;
  const auto compute = [&] { nest = Rescheduler(analysis.scop()).nest(edges); };
  return analysis.workspace().within(scheduler_budget, compute) ? nest : Nest{{}, over_budget};
}

/// An uncarried flow in a register is no edge of the run, and stays.
std::vector<StaticEdge> hopeful_edges(const Analysis& analysis, const Observation& observation,
                                      const std::vector<StaticEdge>& edges) {
  std::vector<StaticEdge> kept;
  for (StaticEdge edge : edges) {
    const bool is_seen = observation.edges.contains(analysis.name_of(edge));
    const bool is_unobservable =
        observation.run == nullptr ||
        (edge.carrier == none && analysis.structure().sites()[edge.sink].is_scalar());
    if (!is_seen && !(is_unobservable && edge.direct)) continue;
    if (!is_seen) edge.aliased.reset();
    kept.push_back(edge);
  }
  return kept;
}

}  // namespace

void reschedule(Analysis& analysis, const Observation& observation, Description& description) {
  const bool is_counted = analysis.scop().are_loops_counted();
  const auto edges = is_counted
                         ? find_edges(analysis.workspace(), analysis.scop(), Purpose::ordering)
                         : std::nullopt;
  if (!edges) {
    description.cautious_nest = description.hopeful_nest =
        Nest{{}, is_counted ? over_budget : "data decides when one of its loops ends"};
    return;
  }
  description.cautious_nest = nest_under(analysis, *edges);
  description.hopeful_nest = nest_under(analysis, hopeful_edges(analysis, observation, *edges));
}

}  // namespace tbda::polyhedral
