#include "polyhedral/proof/translator.h"

#include <isl/aff.h>
#include <isl/constraint.h>

#include <algorithm>

#include "polyhedral/model/strides.h"

namespace tbda::polyhedral {
namespace {

using Op = Formula::Op;

// A longer test is of no use to its reader.
constexpr unsigned max_clauses = 8;

// A row of 1 GB. It lets most tests do with 64 bits.
constexpr int row_size_bits = 30;

/// Nothing if it is so large that a test could overflow.
std::optional<Integer> integer_of(const isl::val& value) {
  if (!value.is_int() || value.abs().gt(isl::val(value.ctx(), 66).pow2())) return std::nullopt;
  const isl::val word = isl::val(value.ctx(), 32).pow2();
  const isl::val high = value.div(word).floor();
  return Integer{high.num_si()} * word.num_si() + value.sub(high.mul(word)).num_si();
}

/// Each is zero, or at least zero.
std::vector<std::pair<isl::aff, bool>> equalities_and_inequalities(const isl::basic_set& set) {
  const std::unique_ptr<isl_constraint_list, isl_constraint_list* (*)(isl_constraint_list*)> list(
      isl_basic_set_get_constraint_list(set.get()), isl_constraint_list_free);
  if (!list) isl::exception::throw_invalid("no constraints", __FILE__, __LINE__);
  std::vector<std::pair<isl::aff, bool>> constraints;
  for (int i = 0; i < isl_constraint_list_size(list.get()); ++i) {
    const std::unique_ptr<isl_constraint, isl_constraint* (*)(isl_constraint*)> constraint(
        isl_constraint_list_get_at(list.get(), i), isl_constraint_free);
    constraints.emplace_back(isl::manage(isl_constraint_get_aff(constraint.get())),
                             isl_constraint_is_equality(constraint.get()) == isl_bool_true);
  }
  return constraints;
}

std::vector<std::pair<isl::set, isl::aff>> pieces_of(const isl::pw_aff& function) {
  std::vector<std::pair<isl::set, isl::aff>> pieces;
  function.foreach_piece([&](const isl::set& domain, const isl::multi_aff& value) {
    pieces.emplace_back(domain, value.at(0));
  });
  return pieces;
}

bool mentions(const Formula& formula, const std::string& text) {
  return formula.text.find(text) != std::string::npos ||
         std::ranges::any_of(formula.operands,
                             [&](const Formula& part) { return mentions(part, text); });
}

}  // namespace

bool Translator::is_spelled(const isl::id& id) const {
  const std::vector<format::Parameter>& parameters = scop_.structure().region().parameters;
  for (Index index = 0; index < parameters.size(); ++index) {
    if (scop_.symbols().parameter(index).get() == id.get())
      return !parameters[index].source.empty();
  }
  return Translator(*this).formula_of(id).has_value();
}

isl::set Translator::without_unspelled(isl::set values) const {
  for (int at = isl_set_dim(values.get(), isl_dim_param); at-- > 0;) {
    const isl::id id = isl::manage(isl_set_get_dim_id(values.get(), isl_dim_param, at));
    if (!is_spelled(id)) values = values.project_out_param(id);
  }
  return values.coalesce();
}

std::optional<Formula> Translator::parameter(Index index) {
  const format::Parameter& note = scop_.structure().region().parameters[index];
  if (note.source.empty()) return std::nullopt;
  if (note.is_base) return source(note.source, address_bits);
  return source(note.source,
                note.declared_value != 0 ? row_size_bits : note.bits - (note.is_unsigned ? 0 : 1));
}

std::optional<Formula> Translator::formula_of(const isl::id& id) {
  for (Index index = 0; index < scop_.structure().region().parameters.size(); ++index) {
    if (scop_.symbols().parameter(index).get() == id.get()) return parameter(index);
  }
  for (const Product& product : scop_.evaluator().products()) {
    if (product.parameter.get() != id.get()) continue;
    Formula total = number(1);
    for (const isl::pw_aff& factor : product.factors) {
      const std::optional<Formula> spelled = formula_of(factor);
      if (!spelled) return std::nullopt;
      total = multiply(total, *spelled);
    }
    return total;
  }
  return std::nullopt;
}

std::optional<Formula> Translator::formula_of(const isl::aff& function) {
  const isl::val divisor = isl::manage(isl_aff_get_denominator_val(function.get()));
  const isl::aff whole = function.scale(divisor);
  const std::optional<Integer> constant = integer_of(whole.constant_val());
  const std::optional<Integer> denominator = integer_of(divisor);
  if (!constant || !denominator) return std::nullopt;
  Formula sum = number(*constant);
  for (const isl_dim_type kind : {isl_dim_param, isl_dim_div}) {
    for (int at = 0; at < isl_aff_dim(whole.get(), kind); ++at) {
      const std::optional<Integer> factor =
          integer_of(isl::manage(isl_aff_get_coefficient_val(whole.get(), kind, at)));
      if (factor == 0) continue;
      const std::optional<Formula> term =
          kind == isl_dim_div
              ? formula_of(isl::manage(isl_aff_get_div(whole.get(), at)))
              : formula_of(isl::manage(isl_space_get_dim_id(whole.space().get(), kind, at)));
      if (!factor || !term) return std::nullopt;
      sum = add(sum, *term, *factor);
    }
  }
  return *denominator == 1 ? sum : Formula{Op::floor_quotient, *denominator, {sum}};
}

std::optional<Formula> Translator::formula_of(const isl::pw_aff& function) {
  const isl::set everything = isl::space::unit(function.ctx()).universe_set();
  const auto pieces = pieces_of(on_domain(function, everything).coalesce());
  if (pieces.empty() || pieces.size() > max_clauses) return std::nullopt;
  std::optional<Formula> result = formula_of(pieces.back().second);
  isl::set rest = pieces.back().first;
  for (std::size_t i = pieces.size() - 1; result && i-- > 0;) {
    rest = rest.unite(pieces[i].first).coalesce();
    const std::optional<Formula> condition = membership(pieces[i].first.gist(rest), true);
    const std::optional<Formula> value = formula_of(pieces[i].second);
    if (!condition || !value) return std::nullopt;
    result = Formula{Op::select, 0, {*condition, *value, *result}};
  }
  return result;
}

std::optional<Formula> Translator::membership(const isl::set& set, bool is_inside) {
  std::vector<isl::basic_set> pieces;
  isl::manage(isl_set_compute_divs(set.coalesce().release()))
      .foreach_basic_set([&](const isl::basic_set& piece) { pieces.push_back(piece); });
  if (pieces.size() > max_clauses) return std::nullopt;
  Formula whole = truth(!is_inside);
  for (const isl::basic_set& piece : pieces) {
    Formula part = truth(is_inside);
    for (const auto& [constraint, is_equality] : equalities_and_inequalities(piece)) {
      const std::optional<Formula> value = formula_of(constraint);
      if (!value) return std::nullopt;
      if (is_inside) {
        part = both(part, compare(is_equality ? Op::is_zero : Op::is_not_negative, *value));
      } else {
        part = either(part,
                      is_equality ? compare(Op::is_not_zero, *value) : at_most(*value, number(-1)));
      }
    }
    whole = is_inside ? either(whole, part) : both(whole, part);
  }
  return whole;
}

std::optional<Formula> Translator::excluding(const isl::set& violations, const isl::set& context) {
  const isl::set relevant = violations.intersect(context);
  if (relevant.is_empty()) return truth(true);
  const isl::set known = without_unspelled(context);
  const isl::set excluded = without_unspelled(relevant);
  const isl::set rest = known.subtract(excluded).coalesce().gist(known).coalesce();
  return rest.n_basic_set() == 1 ? membership(rest, true) : membership(excluded.gist(known), false);
}

std::optional<Formula> Translator::extreme_of(const isl::set& numbers, bool is_greatest) {
  auto pieces = pieces_of(
      isl::manage((is_greatest ? isl_set_dim_max : isl_set_dim_min)(numbers.copy(), 0)).coalesce());
  // One piece can stand for another wherever it goes at least as far.
  for (std::size_t i = pieces.size(); i-- > 0;) {
    for (std::size_t other = 0; other < pieces.size(); ++other) {
      const isl::aff beyond = pieces[i].second;
      const isl::set falls_short =
          is_greatest ? pieces[other].second.lt_set(beyond) : pieces[other].second.gt_set(beyond);
      if (other == i ||
          !falls_short.is_disjoint(pieces[i].first.intersect(scop_.symbols().type_ranges())))
        continue;
      pieces[other].first = pieces[other].first.unite(pieces[i].first);
      pieces.erase(pieces.begin() + i);
      break;
    }
  }
  std::optional<isl::pw_aff> merged;
  for (const auto& [domain, value] : pieces) {
    const isl::pw_aff piece = isl::pw_aff(value).intersect_domain(domain);
    merged = merged ? merged->union_add(piece) : piece;
  }
  return merged ? formula_of(*merged) : number(0);
}

std::optional<Bounds> Translator::bounds_of(const isl::set& numbers) {
  const isl::set plain =
      isl::manage(isl_set_remove_divs(without_unspelled(numbers).release())).coalesce();
  if (isl_set_dim_has_lower_bound(plain.get(), isl_dim_set, 0) != isl_bool_true ||
      isl_set_dim_has_upper_bound(plain.get(), isl_dim_set, 0) != isl_bool_true) {
    return std::nullopt;
  }
  const std::optional<Formula> low = extreme_of(plain, false);
  const std::optional<Formula> high = extreme_of(plain, true);
  return low && high ? std::optional(Bounds{*low, *high}) : std::nullopt;
}

std::optional<Bounds> Translator::bounds_of(const std::vector<Use>& uses) {
  Evaluator& evaluator = scop_.evaluator();
  std::vector<Polynomial> ends;
  for (const Use& use : uses) {
    ends.push_back(use.first);
    ends.emplace_back(use.first).add(use.more);
  }
  const bool is_affine = std::ranges::all_of(
      ends, [&](const Polynomial& end) { return evaluator.value(end).has_value(); });
  Shape shape{{Polynomial({}, 1)}, {}};
  for (const Polynomial& end : ends) shape.subscripts.push_back({end});
  if (!is_affine) shape = find_shape(ends, evaluator);

  Bounds total{number(0), number(0)};
  for (std::size_t k = 0; k < shape.strides.size(); ++k) {
    isl::set used = isl::set::empty(universe(evaluator.space().ctx(), 1).space());
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const std::optional<isl::pw_aff> subscript = evaluator.value(shape.subscripts[i][k]);
      if (!subscript) return std::nullopt;
      used = used.unite(uses[i / 2].domain.apply(subscript->as_map())).coalesce();
    }
    const isl::pw_aff step = evaluator.value(shape.strides[k]).value();
    const isl::set backwards = step.lt_set(step.scale(0)).params().intersect(used.params());
    const std::optional<Formula> stride = formula_of(step);
    const std::optional<Formula> forwards =
        excluding(backwards, used.params().intersect(scop_.symbols().type_ranges()));
    const std::optional<Bounds> bounds = bounds_of(used);
    if (!stride || !forwards || !bounds) return std::nullopt;
    total = {add(total.low, multiply(*stride, bounds->low)),
             add(total.high, multiply(*stride, bounds->high)), both(total.given, *forwards)};
  }
  return total;
}

std::optional<Formula> Translator::safety_of(const format::Parameter& parameter, int depth) {
  const std::vector<Site>& sites = scop_.structure().sites();
  for (Index site = 0; site < sites.size(); ++site) {
    const Index reference = sites[site].access->reference;
    const Domain& domain = scop_.domain_of_site(site);
    if (std::ranges::count(parameter.loads, reference) == 0 || !domain.is_exact ||
        (!executed_.empty() && !executed_.contains(reference))) {
      continue;
    }
    const isl::set& possible = scop_.symbols().type_ranges();
    const std::optional<Formula> loads =
        excluding(possible.subtract(domain.iterations.params()), possible);
    if (!loads || loads->is_false() || mentions(*loads, parameter.source)) continue;
    if (const std::optional<Formula> earlier = safety_of(*loads, depth + 1))
      return both(*earlier, *loads);
  }
  return parameter.readable_if.empty() ? std::nullopt
                                       : std::optional(source(parameter.readable_if));
}

std::optional<Formula> Translator::safety_of(const Formula& formula, int depth) {
  constexpr int max_depth = 4;
  Formula safety = truth(true);
  for (const format::Parameter& parameter : scop_.structure().region().parameters) {
    if (!parameter.may_trap() || !mentions(formula, parameter.source)) continue;
    const std::optional<Formula> own =
        depth < max_depth ? safety_of(parameter, depth) : std::nullopt;
    if (!own) return std::nullopt;
    safety = both(safety, *own);
  }
  return safety;
}

std::optional<Formula> Translator::safety_of(const Formula& formula) {
  return safety_of(formula, 0);
}

isl::set declared_sizes(const Scop& scop) {
  isl::set values = scop.symbols().type_ranges();
  for (Index index = 0; const format::Parameter& parameter : scop.structure().region().parameters) {
    const isl::val size(values.ctx(), parameter.declared_value);
    if (!size.is_zero())
      values = with_parameter(values, scop.symbols().parameter(index), size, size);
    ++index;
  }
  return values;
}

}  // namespace tbda::polyhedral
