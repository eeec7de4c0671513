// The serial loop tests and steps its counter. OpenMP converts the limit to the counter's type,
// and computes the number of iterations beforehand. The two differ where
//
//   the counter wraps          for (unsigned i = 0; i <= n; i++)      with n == UINT_MAX
//   a conversion loses bits    for (int i = k; i < v.size(); i++)     with k < 0
//   the step goes backwards    for (int i = 0; i < n; i += k)         with k <= 0
//   the count overflows        for (int i = lo; i <= hi; i++)         with lo == INT_MAX, hi ==
//   INT_MIN
//
// Only GCC's inline code for the static schedule has the last fault, since libgomp counts in
// `long`. A falling loop is mirrored, so that one set of rules serves both.
#include "polyhedral/proof/header.h"

#include <algorithm>

#include "polyhedral/model/wraps.h"

namespace tbda::polyhedral {
namespace {

using format::IntegerType;
using format::Relation;

class HeaderProof {
 public:
  /// With `assumes_no_wrap`, a value that may wrap is taken as it is written. Otherwise it is any
  /// value of its type.
  HeaderProof(const Scop& scop, const format::LoopHeader& header, bool assumes_no_wrap)
      : structure_(scop.structure()),
        evaluator_(scop.evaluator()),
        header_(header),
        assumes_no_wrap_(assumes_no_wrap),
        all_(universe(evaluator_.space().ctx(), 3).intersect_params(scop.symbols().type_ranges())),
        wraps_(isl::set::empty(all_.params().space())),
        first_(mirrored(dimension_of(all_, 0))),
        limit_(mirrored(dimension_of(all_, 1))),
        step_(mirrored(dimension_of(all_, 2))),
        end_(limit_.add_constant(header.relation == Relation::inclusive ? 1 : 0)),
        runs_(first_.lt_set(end_)) {
    bind(0, header.first, header.type);
    bind(1, header.limit, header.compared_as);
    bind(2, header.step, {header.type.bits});
    const format::Expression& step = structure_.region().expressions[header.step];
    isl::set impossible = isl::set::empty(all_.space());
    // No run has so many iterations. A step that leads away from the limit says nothing of that,
    // and a narrow counter may wrap to a value that ends the loop.
    if (step.op == format::Opcode::sum && step.operands.empty() && header.type.bits == 64 &&
        (header.rises ? step.value > 0 : step.value < 0)) {
      impossible = end_.sub(first_).gt_set(step_.scale(power_of_two(56)));
    }
    if (!header.type.wraps)
      impossible = impossible.unite(runs_.intersect(end_.gt_set(greatest(header.type))));
    if (!header.type.wraps && header.relation == Relation::unequal)
      impossible = impossible.unite(first_.gt_set(limit_));
    all_ = all_.subtract(impossible.subtract(converted_starts())).coalesce();
  }

  /// The parameter values for which OpenMP's loop is another.
  isl::set mismatches() const {
    const IntegerType& type = header_.type;
    const IntegerType& compared = header_.compared_as;
    const isl::pw_aff final = end_.add(step_).add_constant(-1);
    isl::set wrong = step_.le_set(step_.scale(0));
    if (header_.is_pointer) return values_in(wrong);
    wrong = wrong.unite(step_.ge_set(constant_on(all_, power_of_two(type.bits - 1))));
    if (header_.is_precounted) return values_in(wrong.unite(miscounted()));
    wrong = wrong.unite(converted_starts()).unite(limit_.lt_set(least(type)));
    if (type.wraps) wrong = wrong.unite(runs_.intersect(final.gt_set(greatest(type))));
    if (!header_.rises && compared.is_unsigned)
      wrong = wrong.unite(runs_.intersect(final.gt_set(greatest(compared))));
    if (header_.relation == Relation::unequal) wrong = wrong.unite(first_.gt_set(limit_));
    return values_in(wrong);
  }

  /// Those for which the number of iterations overflows the counter's type.
  isl::set overflows(bool only_if_it_runs) const {
    if (header_.is_pointer) return wraps_;
    // A mismatch never gets as far as the directive.
    const isl::set wrong = miscounted().subtract(converted_starts());
    return values_in(only_if_it_runs ? wrong.intersect(runs_) : wrong);
  }

  /// Those for which the counter's type lacks the value that lies so far ahead of its first one.
  isl::set wraps_ahead(std::int64_t distance) const {
    const isl::pw_aff offset = constant_on(all_, isl::val(all_.ctx(), distance));
    return values_in(runs_.intersect(first_.sub(offset)
                                         .lt_set(least(header_.type))
                                         .unite(offset.gt_set(type_end(header_.type, true)))));
  }

  isl::set empty_loops() const { return values_in(runs_.complement()); }
  isl::set surely_empty_loops() const { return empty_loops().subtract(values_in(runs_)); }

 private:
  isl::val power_of_two(int bits) const { return isl::val(all_.ctx(), bits).pow2(); }
  isl::pw_aff mirrored(const isl::pw_aff& value) const {
    return header_.rises ? value : value.neg();
  }

  isl::pw_aff type_end(const IntegerType& type, bool is_upper) const {
    const isl::val size = power_of_two(type.bits - (type.is_unsigned ? 0 : 1));
    const isl::val lower = type.is_unsigned ? size.sub(size) : size.neg();
    return constant_on(all_.space().universe_set(), is_upper ? size.sub(1) : lower);
  }
  isl::pw_aff greatest(const IntegerType& type) const {
    return mirrored(type_end(type, header_.rises));
  }
  isl::pw_aff least(const IntegerType& type) const {
    return mirrored(type_end(type, !header_.rises));
  }

  /// Where the test sees another first value, as it does a negative one beside an unsigned limit.
  isl::set converted_starts() const {
    const IntegerType& compared = header_.compared_as;
    return first_.lt_set(least(compared)).unite(first_.gt_set(greatest(compared)));
  }

  isl::set miscounted() const {
    const isl::pw_aff span = end_.sub(first_).add(step_).add_constant(-1);
    const isl::set too_long = span.gt_set(type_end(header_.type, true)).intersect(runs_);
    // GCC first tests whether an unsigned loop runs at all.
    return header_.type.is_unsigned ? too_long : too_long.unite(span.lt_set(least(header_.type)));
  }

  isl::set values_in(const isl::set& headers) const {
    return headers.intersect(all_).params().unite(wraps_).coalesce();
  }

  /// False if the expression may wrap and that is not assumed away.
  bool note_wraps(Index index, isl::set& wraps) {
    const format::Expression& expression = structure_.region().expressions[index];
    for (const Index operand : expression.operands) {
      if (!note_wraps(operand, wraps)) return false;
    }
    if (!is_wrap(expression.op) || evaluator_.is_wrapping(index)) return true;
    const isl::set own = outside_range(evaluator_.value(expression.operands[0]).value(), expression)
                             .params()
                             .intersect(all_.params());
    wraps = wraps.unite(own);
    return assumes_no_wrap_ || own.is_empty();
  }

  void bind(int dimension, Index expression, const IntegerType& type) {
    const isl::pw_aff variable = dimension_of(all_, dimension);
    isl::set wraps = wraps_;
    if (evaluator_.is_invariant(expression) && note_wraps(expression, wraps)) {
      all_ = all_.intersect(variable.eq_set(on_domain(evaluator_.value(expression).value(), all_)));
      wraps_ = wraps;
      // A signed value that overflows is no valid program, but a step may have lost its type.
      if (dimension == 2 || type.wraps) return;
    }
    all_ = all_.intersect(variable.ge_set(type_end(type, false)))
               .intersect(variable.le_set(type_end(type, true)));
  }

  const Structure& structure_;
  Evaluator& evaluator_;
  const format::LoopHeader& header_;
  bool assumes_no_wrap_;
  isl::set all_;    // the first value, limit and step of valid programs
  isl::set wraps_;  // the parameter values for which they are not what `all_` says
  isl::pw_aff first_;
  isl::pw_aff limit_;
  isl::pw_aff step_;
  isl::pw_aff end_;  // the first value beyond the limit
  isl::set runs_;
};

/// Whether evaluating it may need a load through a pointer, or a division.
bool may_trap(const format::Region& region, Index expression) {
  const format::Expression& node = region.expressions[expression];
  if (node.op == format::Opcode::parameter) {
    const format::Parameter& parameter = region.parameters[node.value];
    return parameter.source.empty() || parameter.may_trap();
  }
  return node.op == format::Opcode::data || std::ranges::any_of(node.operands, [&](Index operand) {
           return may_trap(region, operand);
         });
}

}  // namespace

std::optional<Formula> trip_count(const Scop& scop, const format::LoopHeader& header,
                                  Guards& guards) {
  Evaluator& evaluator = scop.evaluator();
  const format::Expression& step = scop.structure().region().expressions[header.step];
  if (step.op != format::Opcode::sum || !step.operands.empty() || step.value == 0 ||
      !evaluator.is_invariant(header.first) || !evaluator.is_invariant(header.limit))
    return std::nullopt;
  const isl::pw_aff steps = evaluator.value(header.limit)
                                ->sub(evaluator.value(header.first).value())
                                .scale(step.value < 0 ? -1 : 1)
                                .scale_down(std::abs(step.value))
                                .floor();
  const std::optional<Formula> count = guards.translator().formula_of(
      steps.add_constant(header.relation == Relation::inclusive ? 1 : 0));
  const std::optional<Formula> safety =
      count ? guards.translator().safety_of(*count) : std::nullopt;
  return safety && safety->is_true() && !count->is_constant() ? count : std::nullopt;
}

bool require_iteration(const Scop& scop, const format::LoopHeader& header, Guards& guards,
                       Proof& proof) {
  if (!proof.always_iterates && (!header.is_precounted || header.doubt.empty())) {
    proof.always_iterates = guards.exclude(HeaderProof(scop, header, true).empty_loops(),
                                           scop.symbols().type_ranges(), Condition::Kind::form);
  }
  return proof.always_iterates;
}

void keep_waits_in_range(const Scop& scop, const format::LoopHeader& header, Guards& guards,
                         Proof& proof) {
  if (proof.waits.empty()) return;
  const std::int64_t farthest = proof.waits.rbegin()->front();
  if (!HeaderProof(scop, header, false).wraps_ahead(farthest).is_empty() &&
      !guards.exclude(HeaderProof(scop, header, true).wraps_ahead(farthest),
                      scop.symbols().type_ranges(), Condition::Kind::form))
    proof.objection = "it may wait for a value that the type of its counter lacks";
}

isl::set prove_header(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                      Guards& guards, Proof& proof) {
  const format::LoopHeader& header = loop.header;
  const HeaderProof cautious(scop, header, false);
  const HeaderProof hopeful(scop, header, true);
  const isl::set& possible = scop.symbols().type_ranges();
  const auto holds = [&](const auto& violations) {
    return violations(cautious).is_empty() ||
           guards.exclude(violations(hopeful), possible, Condition::Kind::form);
  };
  const bool is_described = !header.is_precounted || header.doubt.empty();
  if (!header.doubt.empty()) proof.gaps.push_back(header.doubt);
  if (is_described && !holds([](const HeaderProof& values) { return values.mismatches(); })) {
    proof.objection = "its counter may wrap around, or miss its limit";
  }
  // A `simd` loop is not counted, and an `ordered` one only once it is known to run.
  const bool is_ordered = question.concurrency == Concurrency::ordered;
  const auto overflows = [&](const HeaderProof& values) { return values.overflows(is_ordered); };
  if (question.concurrency != Concurrency::vector && !header.is_precounted &&
      !overflows(cautious).is_empty()) {
    proof.overflows_static_schedule = !is_ordered && !question.needs_static_schedule;
    if (!proof.overflows_static_schedule && !holds(overflows))
      proof.objection = "its number of iterations may overflow";
  }
  proof.always_iterates = is_described && cautious.empty_loops().is_empty();
  // Only OpenMP evaluates the step of a loop that has no iteration.
  if (!header.is_precounted && may_trap(scop.structure().region(), header.step) &&
      !require_iteration(scop, header, guards, proof)) {
    proof.objection = "its step may trap, and no test can tell that it has an iteration";
  }
  // After none, `simd` takes a `linear` variable that has an address from a lane that is unset.
  const auto is_stepped_result = [](const format::LoopVariable& one) {
    return one.use == format::Use::stepped && one.is_live_out;
  };
  if (question.concurrency == Concurrency::vector &&
      std::ranges::any_of(loop.variables, is_stepped_result) &&
      !require_iteration(scop, header, guards, proof)) {
    proof.objection =
        "a variable that it steps is read afterwards, and no test can tell that it has an "
        "iteration";
  }

  // After no iteration, `lastprivate` does not give the counter its first value.
  const isl::set entered = header.is_precounted && is_described
                               ? possible.subtract(cautious.surely_empty_loops())
                               : possible;
  if (header.counter == none || !loop.variables[header.counter].is_live_out) return entered;
  if (!require_iteration(scop, header, guards, proof)) {
    proof.objection =
        "its counter is read afterwards, and no test can tell that it has an iteration";
  }
  return entered;
}

}  // namespace tbda::polyhedral
