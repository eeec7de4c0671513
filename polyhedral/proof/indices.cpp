// Each offset must be a multiple of the iteration's one index, plus less than that multiple:
//
//   to[3 * at[i] + k]      24 * at[i] + 8 * k, for 0 <= k < 3
//
// Then iterations with different indices touch different bytes, and a loop over the indices ahead
// of the real one can tell: the inspector of Saltz, Mirchandaney and Crowley (IEEE TC 40, 1991).
#include "polyhedral/proof/indices.h"

#include <algorithm>

#include "polyhedral/proof/arrays.h"

namespace tbda::polyhedral {
namespace {

/// The one that all accesses are placed by, if the bytes around different values of it are apart.
const format::Lookup* common_lookup(const Scop& scop, const format::OpenMpLoop& loop, Index array) {
  const Structure& structure = scop.structure();
  Evaluator& evaluator = scop.evaluator();
  const format::Lookup* common = nullptr;
  std::int64_t factor = 0;
  isl::set around = isl::set::empty(universe(evaluator.space().ctx(), 1).space());
  for (const Index at : sites_of(structure, array)) {
    const Site& site = structure.sites()[at];
    Polynomial rest = evaluator.polynomial(site.access->offset);
    const auto lookup = std::ranges::find_if(loop.links.lookups, [&](const format::Lookup& one) {
      return rest.terms().contains({one.atom});
    });
    if (lookup == loop.links.lookups.end()) return nullptr;
    if (common == nullptr) {
      common = &*lookup;
      factor = rest.terms().at({lookup->atom});
    }
    rest.add(Monomial{lookup->atom}, -factor);
    const std::optional<isl::pw_aff> first = evaluator.value(rest);
    const std::optional<isl::pw_aff> size = evaluator.value(site.access->size);
    const auto place = [](const format::Lookup& one) {
      return std::tuple(one.array, one.offset, one.bytes, one.is_unsigned);
    };
    if (!first || !size || place(*lookup) != place(*common)) return nullptr;
    for (const isl::pw_aff& end : {*first, first->add(*size).add_constant(-1)})
      around = around.unite(scop.full_domain(site.block).apply(end.as_map())).coalesce();
  }
  const isl::set spans = all_pairs(around, around).deltas();
  const isl::val limit(spans.ctx(), std::abs(factor));
  return spans.is_disjoint(dimension_of(spans, 0).ge_set(constant_on(spans, limit))) ? common
                                                                                     : nullptr;
}

}  // namespace

std::optional<Indices> indices_into(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    Guards& guards) {
  const Structure& structure = scop.structure();
  const format::Lookup* lookup = common_lookup(scop, loop, array);
  if (lookup == nullptr || loop.links.endings.has_any()) return std::nullopt;
  const std::vector<Index> reads = sites_of(structure, lookup->array);
  const auto is_the_load = [&](Index at) {
    const Site& site = structure.sites()[at];
    return site.access->offset == lookup->offset && scop.is_certain(at) &&
           structure.depth(site.block) == 1;
  };
  const auto load = std::ranges::find_if(reads, is_the_load);
  const Index base = structure.region().arrays[lookup->array].base;
  if (load == reads.end() || base == none ||
      std::ranges::any_of(reads, [&](Index at) { return structure.sites()[at].is_write(); }))
    return std::nullopt;
  // An index that some iteration does not read may be anything, and another may read it elsewhere.
  const Index block = structure.sites()[*load].block;
  const auto follows = [&](Index at) {
    return structure.dominates(block, structure.sites()[at].block);
  };
  std::int64_t step = 0;
  const Polynomial offset = scop.evaluator().polynomial(lookup->offset);
  for (const auto& [monomial, coefficient] : offset.terms()) {
    const auto varies = [&](Index factor) { return structure.depth_of_expression(factor) > 0; };
    if (std::ranges::none_of(monomial, varies)) continue;
    if (monomial.size() > 1 ||
        structure.region().expressions[monomial[0]].op != format::Opcode::iteration)
      return std::nullopt;
    step = std::abs(coefficient);
  }
  if (step == 0 || step % lookup->bytes != 0 ||
      !std::ranges::all_of(sites_of(structure, array), follows))
    return std::nullopt;

  const isl::set offsets =
      scop.full_domain(block).apply(scop.evaluator().value(offset).value().as_map());
  if (isl_set_is_bounded(offsets.get()) != isl_bool_true) return std::nullopt;
  const isl::pw_aff low = isl::manage(isl_set_dim_min(offsets.copy(), 0));
  const isl::pw_aff count = isl::manage(isl_set_dim_max(offsets.copy(), 0))
                                .sub(low)
                                .scale_down(step)
                                .floor()
                                .add_constant(1);
  Translator& translator = guards.translator();
  const std::optional<Formula> start = translator.parameter(base);
  const std::optional<Formula> first = translator.formula_of(low);
  const std::optional<Formula> number = translator.formula_of(count);
  const isl::set& possible = scop.symbols().type_ranges();
  if (!start || !first || !number ||
      !guards.exclude(possible.subtract(offsets.params()), possible, Condition::Kind::order) ||
      !guards.require_safe(add(add(*start, *first), *number), Condition::Kind::order))
    return std::nullopt;
  return Indices{name_of_array(structure, lookup->array),
                 add(*start, *first),
                 *number,
                 step / lookup->bytes,
                 lookup->bytes,
                 lookup->is_unsigned};
}

}  // namespace tbda::polyhedral
