#include "polyhedral/cross_check/seen_values.h"

namespace tbda::polyhedral {
namespace {

isl::set with_products(isl::set values, const Evaluator& evaluator) {
  for (const Product& product : evaluator.products()) {
    std::optional<isl::val> total = isl::val::one(values.ctx());
    for (const isl::pw_aff& factor : product.factors) {
      const std::optional<isl::val> value = value_at(factor, values);
      total = total && value ? std::optional(total->mul(*value)) : std::nullopt;
    }
    if (total) values = with_parameter(values, product.parameter, *total, *total);
  }
  return values;
}

}  // namespace

SeenValues::SeenValues(const Scop& scop, const format::RegionRun& run)
    : possible_(scop.symbols().type_ranges()) {
  const Symbols& symbols = scop.symbols();
  const std::vector<format::Parameter>& parameters = scop.structure().region().parameters;
  const isl::set anything = isl::space::unit(symbols.type_ranges().ctx()).universe_set();
  const auto narrow = [&](isl::set& set, Index index, std::int64_t low, std::int64_t high) {
    // The hull orders an unsigned value by its bits as a signed one.
    const bool is_split = parameters[index].is_unsigned && low < 0 && high >= 0;
    if (parameters[index].is_base || is_split) return;
    set = with_parameter(set, symbols.parameter(index), symbols.value(index, low),
                         symbols.value(index, high));
  };

  std::uint64_t covered = 0;
  all_ = isl::set::empty(anything.space());
  for (const format::ParameterTuple& tuple : run.tuples) {
    isl::set values = anything;
    for (Index index = 0; index < tuple.values.size(); ++index) {
      if (const auto value = tuple.values[index]) narrow(values, index, *value, *value);
    }
    tuples_.push_back({with_products(values, scop.evaluator()), tuple.executions});
    all_ = all_.unite(tuples_.back().values);
    covered += tuple.executions;
  }
  is_complete_ = covered == run.executions;
  if (is_complete_) return;
  all_ = anything;
  for (Index index = 0; index < run.hull.size(); ++index) {
    if (const auto range = run.hull[index]) narrow(all_, index, range->low, range->high);
  }
  all_ = with_products(all_, scop.evaluator());
}

Outcome SeenValues::check(const Assumption& assumption) const {
  if (assumption.violations && all_.is_disjoint(*assumption.violations)) return Outcome::holds;
  for (const Tuple& tuple : tuples_) {
    const bool holds = assumption.violations
                           ? !tuple.values.intersect(possible_).is_subset(*assumption.violations)
                           : assumption.holds_at(tuple.values);
    if (!holds) return Outcome::fails;
  }
  return is_complete_ ? Outcome::holds : Outcome::not_checked;
}

isl::set implied_values(const Scop& scop, const Observation& observation) {
  const Structure& structure = scop.structure();
  const std::uint64_t iterations = observation.linking.value().most_iterations;
  isl::set values = scop.symbols().type_ranges();
  if (const Index latch = structure.latch_of(structure.region().blocks[0].loop);
      latch != none && iterations > 0) {
    const isl::set& domain = scop.domain(latch).iterations;
    const isl::pw_aff last =
        constant_on(domain, isl::val(domain.ctx(), std::int64_t(iterations - 1)));
    values = values.intersect(dimension_of(domain, 0).eq_set(last).params());
  }
  // Otherwise each block may have run in another execution.
  if (observation.run->executions > 1) return values;
  std::set<Index> blocks;
  for (const Site& site : structure.sites()) {
    const auto found = observation.executions.find(site.access->reference);
    if (found != observation.executions.end() && found->second > 0 &&
        blocks.insert(site.block).second)
      values = values.intersect(scop.domain(site.block).iterations.params()).coalesce();
  }
  return values;
}

}  // namespace tbda::polyhedral
