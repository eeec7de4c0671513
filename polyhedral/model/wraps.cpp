#include "polyhedral/model/wraps.h"

#include <fmt/format.h>

namespace tbda::polyhedral {
namespace {

using format::Opcode;

/// A polynomial that is affine once the parameters are known, as products to be added up.
using Summands = std::vector<std::vector<isl::pw_aff>>;

/// In each product, only the last factor may vary.
std::optional<Summands> as_summands(const Polynomial& polynomial, Evaluator& evaluator) {
  Summands summands;
  for (const auto& [monomial, coefficient] : polynomial.terms()) {
    std::vector<isl::pw_aff>& factors = summands.emplace_back();
    std::optional<isl::pw_aff> varying;
    for (const Index factor : monomial) {
      const std::optional<isl::pw_aff> value = evaluator.value(factor);
      if (!value || (varying && !evaluator.is_invariant(factor))) return std::nullopt;
      if (evaluator.is_invariant(factor)) {
        factors.push_back(*value);
      } else {
        varying = value;
      }
    }
    factors.push_back(varying.value_or(*evaluator.value(Monomial())).scale(coefficient));
  }
  return summands;
}

bool stays_in_range(const Summands& summands, const format::Expression& wrap,
                    const isl::set& domain, const isl::set& parameters) {
  isl::pw_aff total = constant_on(domain, isl::val::zero(domain.ctx()));
  for (const std::vector<isl::pw_aff>& factors : summands) {
    isl::pw_aff product = factors.back();
    for (std::size_t i = 0; i + 1 < factors.size(); ++i) {
      const std::optional<isl::val> factor = value_at(factors[i], parameters);
      if (!factor) return true;  // the run never came to it
      product = product.scale(*factor);
    }
    total = total.add(product);
  }
  return outside_range(total, wrap).intersect_params(parameters).is_empty();
}

class WrapChecker {
 public:
  WrapChecker(const Structure& structure, Evaluator& evaluator, const Domains& domains)
      : region_(structure.region()), evaluator_(evaluator), domains_(domains) {
    for (Index block = 0; block < region_.blocks.size(); ++block) {
      for (const format::Branch& branch : region_.blocks[block].branches) {
        if (evaluator.truth(branch.condition).is_exact) note_use(branch.condition, branch.from);
      }
      for (const format::Access& access : region_.blocks[block].accesses) {
        for (const Index row : access.row) note_use(row, block);
        note_use(access.offset, block);
        note_use(access.size, block);
      }
    }
  }

  Wraps check() {
    Wraps wraps;
    for (const auto& [index, blocks] : users_) {
      if (!is_wrap(region_.expressions[index].op) || evaluator_.is_wrapping(index)) continue;
      isl::set domain = isl::set::empty(evaluator_.space().space());
      for (const Index block : blocks) domain = domain.unite(domains_.blocks[block].iterations);
      check(index, domain.coalesce(), wraps);
    }
    return wraps;
  }

 private:
  void note_use(Index index, Index block) {
    const format::Expression& expression = region_.expressions[index];
    // The condition of a `first_failure` is looked at where its loop tests it.
    if (!users_[index].insert(block).second || expression.op == Opcode::first_failure) return;
    for (const Index operand : expression.operands) note_use(operand, block);
  }

  void check(Index index, const isl::set& domain, Wraps& wraps) {
    const format::Expression& wrap = region_.expressions[index];
    const isl::set& possible = evaluator_.symbols().type_ranges();
    Assumption assumption{
        fmt::format("{} {}-bit value does not wrap",
                    wrap.op == Opcode::wrap_signed ? "a signed" : "an unsigned", wrap.value),
        index};
    bool may_assume = !evaluator_.can_model_wrap(wrap);
    if (const std::optional<isl::pw_aff> value = evaluator_.value(wrap.operands[0])) {
      const isl::set violations =
          outside_range(*value, wrap).intersect(domain).params().intersect(possible);
      if (violations.is_empty()) return;
      may_assume = may_assume && !domain.params().intersect(possible).is_subset(violations);
      assumption.violations = violations.coalesce();
    } else if (const auto summands =
                   as_summands(evaluator_.polynomial(wrap.operands[0]), evaluator_)) {
      assumption.domain = domain;
      assumption.holds_at = [summands = *summands, wrap, domain](const isl::set& parameters) {
        return stays_in_range(summands, wrap, domain, parameters);
      };
    } else {
      may_assume = false;
    }
    if (may_assume) {
      wraps.assumed.push_back(std::move(assumption));
    } else {
      wraps.happening.insert(index);
    }
  }

  const format::Region& region_;
  Evaluator& evaluator_;
  const Domains& domains_;
  std::map<Index, std::set<Index>> users_;  // the blocks that use an expression
};

}  // namespace

isl::set outside_range(const isl::pw_aff& value, const format::Expression& wrap) {
  const auto [low, count] = range_of_wrap(value.ctx(), wrap);
  const isl::set space = value.domain().space().universe_set();
  return value.lt_set(constant_on(space, low))
      .unite(value.ge_set(constant_on(space, low.add(count))));
}

Wraps check_wraps(const Structure& structure, Evaluator& evaluator, const Domains& domains) {
  return WrapChecker(structure, evaluator, domains).check();
}

}  // namespace tbda::polyhedral
