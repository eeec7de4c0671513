#include "polyhedral/proof/guards.h"

#include <cmath>

namespace tbda::polyhedral {
namespace {

// Two years, at one iteration a nanosecond.
constexpr int practical_iteration_bits = 56;
constexpr int moderate_bits = 26;

isl::set reaching(const isl::set& iterations, int depth, const isl::val& number) {
  return iterations
      .intersect(dimension_of(iterations, depth).ge_set(constant_on(iterations, number)))
      .params();
}

/// A test that only enormous values pass is as good as false.
isl::set moderate_values(const Scop& scop) {
  const std::vector<format::Parameter>& parameters = scop.structure().region().parameters;
  isl::set values = isl::set::universe(scop.symbols().type_ranges().space());
  const isl::val limit = isl::val(values.ctx(), moderate_bits).pow2();
  for (Index index = 0; index < parameters.size(); ++index) {
    if (!parameters[index].is_base && parameters[index].declared_value == 0)
      values =
          values.intersect(with_parameter(isl::space::unit(values.ctx()).universe_set(),
                                          scop.symbols().parameter(index), limit.neg(), limit));
  }
  return values;
}

isl::set out_of_bounds(const Scop& scop, std::span<const format::Bound> bounds) {
  const isl::set& possible = scop.symbols().type_ranges();
  isl::set invalid = isl::set::empty(possible.space());
  for (const auto& [block, expression] : bounds) {
    const std::optional<isl::pw_aff> value =
        scop.domain(block).is_exact ? scop.evaluator().value(expression) : std::nullopt;
    if (!value) continue;
    const isl::set beyond =
        value->lt_set(value->scale(0)).intersect(scop.full_domain(block)).params();
    if (!beyond.is_empty()) invalid = invalid.unite(beyond).coalesce();
  }
  return invalid;
}

}  // namespace

Guards::Guards(const Scop& scop, std::span<const format::Bound> bounds, const Hints& hints,
               Proof& proof)
    : scop_(scop),
      proof_(proof),
      translator_(scop, hints.executed),
      practical_(scop.symbols().type_ranges()),
      established_(practical_),
      likely_(declared_sizes(scop)),
      invalid_(out_of_bounds(scop, bounds)) {
  const Structure& structure = scop.structure();
  const isl::val limit = isl::val(practical_.ctx(), practical_iteration_bits).pow2();
  for (Index block = 0; block < structure.region().blocks.size(); ++block) {
    if (!structure.region().blocks[block].repeats || !scop.domain(block).is_exact) continue;
    const isl::set endless =
        reaching(scop.domain(block).iterations, structure.depth(block) - 1, limit);
    if (!endless.is_disjoint(practical_)) practical_ = practical_.subtract(endless).coalesce();
  }
  const isl::set moderate = likely_.intersect(moderate_values(scop));
  if (!moderate.is_disjoint(with_iterations(hints.iterations))) likely_ = moderate;
  const isl::set as_profiled = likely_.intersect(with_iterations(hints.iterations));
  if (!as_profiled.is_empty()) likely_ = as_profiled;
  // The run shows that the program gets away with it, as with `i > 1 .and. a(i - 1, j) > 0`.
  if (likely_.is_subset(invalid_)) invalid_ = isl::set::empty(invalid_.space());
}

isl::set Guards::with_iterations(std::uint64_t count) const {
  const Structure& structure = scop_.structure();
  const Index latch = structure.latch_of(structure.region().blocks[0].loop);
  const isl::set& possible = scop_.symbols().type_ranges();
  if (latch == none || count == 0) return possible;
  // gfortran's test at the bottom skips the latch in the last iteration.
  const bool has_last =
      !structure.function().loops[structure.region().blocks[0].loop].openmp.header.is_precounted;
  const isl::val last(possible.ctx(), static_cast<long>(count) - 1);
  return reaching(scop_.domain(has_last ? latch : 0).iterations, 0, last)
      .intersect(possible)
      .coalesce();
}

isl::set Guards::in_valid_programs(const isl::set& values) const {
  if (invalid_.is_empty()) return values;
  isl::set valid = isl::set::empty(values.space());
  values.foreach_basic_set([&](const isl::basic_set& part) {
    if (!isl::set(part).intersect(scop_.symbols().type_ranges()).is_subset(invalid_))
      valid = valid.unite(part);
  });
  return valid;
}

bool Guards::leaves_room(const isl::set& violations, const isl::set& needed) const {
  const isl::set tested = translator_.without_unspelled(
      in_valid_programs(violations).intersect(scop_.symbols().type_ranges()));
  return !likely_.intersect(needed).is_subset(tested);
}

bool Guards::exclude(const isl::set& all_violations, const isl::set& context,
                     Condition::Kind kind) {
  const isl::set violations = in_valid_programs(all_violations);
  const isl::set relevant = violations.intersect(context).intersect(established_);
  const isl::set real = declared_sizes(scop_).intersect(practical_);
  if (relevant.is_disjoint(real)) {
    // Where the earlier tests stand in for this one, as much depends on them.
    if (kind != Condition::Kind::order && !proof_.conditions.empty() &&
        !violations.intersect(context).is_disjoint(real)) {
      for (Condition& earlier : proof_.conditions) earlier.kind = std::max(earlier.kind, kind);
    }
    return true;
  }
  if (!leaves_room(relevant, likely_)) return false;
  const std::optional<Formula> test =
      translator_.excluding(violations, context.intersect(established_));
  if (!test || !require(*test, kind)) return false;
  established_ = established_.subtract(relevant).coalesce();
  likely_ = likely_.subtract(translator_.without_unspelled(relevant)).coalesce();
  return true;
}

bool Guards::require_safe(const Formula& number, Condition::Kind kind) {
  const std::optional<Formula> safety = translator_.safety_of(number);
  if (safety && !safety->is_true()) proof_.conditions.push_back({kind, *safety});
  return safety.has_value();
}

bool Guards::require(const Formula& test, Condition::Kind kind) {
  if (test.is_true()) return true;
  const std::optional<Formula> safety = translator_.safety_of(test);
  constexpr int widest_integer = 126;
  if (!safety || test.is_false() || magnitude_of(test) > std::ldexp(1.0L, widest_integer))
    return false;
  proof_.conditions.push_back({kind, both(*safety, test)});
  return true;
}

}  // namespace tbda::polyhedral
