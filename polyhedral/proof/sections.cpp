#include "polyhedral/proof/sections.h"

#include <algorithm>

#include "polyhedral/proof/arrays.h"

namespace tbda::polyhedral {
namespace {

bool has_holes(const isl::set& elements) {
  const isl::map up = isl::manage(isl_map_lex_le(elements.space().release()));
  return !elements.apply(up).intersect(elements.apply(up.reverse())).is_subset(elements);
}

bool writes_another_array(const Structure& structure, const format::OpenMpLoop& loop, Index array) {
  return std::ranges::any_of(structure.sites(), [&](const Site& site) {
    return site.reference != nullptr && site.is_write() && site.access->array != array &&
           site.reference->storage == format::Storage::memory &&
           !loop.arrays[site.access->array].is_local;
  });
}

}  // namespace

std::optional<Section> find_section(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    std::int64_t size, Guards& guards) {
  // An iteration that ends the program may be what keeps the loop from the far end.
  if (loop.links.endings.has_any()) return std::nullopt;
  Evaluator& evaluator = scop.evaluator();
  isl::set touched = isl::set::empty(universe(evaluator.space().ctx(), 1).space());
  isl::set perhaps_touched = touched;
  for (const Index at : sites_of(scop.structure(), array)) {
    const Site& site = scop.structure().sites()[at];
    const Polynomial offset = evaluator.polynomial(site.access->offset);
    const auto element =
        offset.content() % size == 0 ? evaluator.value(offset.over(size)) : std::nullopt;
    const std::int64_t bytes = site.reference->size;
    if (!element || bytes == 0 || bytes % size != 0) return std::nullopt;
    const isl::map up = isl::manage(isl_map_lex_le(touched.space().release()));
    const isl::map stretch = element->as_map().apply_range(up).intersect(
        element->add_constant(bytes / size - 1).as_map().apply_range(up.reverse()));
    isl::set& all = scop.domain_of_site(at).is_exact ? touched : perhaps_touched;
    all = all.unite(scop.full_domain(site.block).apply(stretch)).coalesce();
  }
  if (isl_set_is_bounded(touched.get()) != isl_bool_true || !perhaps_touched.is_subset(touched))
    return std::nullopt;
  // An array that `restrict` keeps apart from this one may still lie in its holes.
  if (writes_another_array(scop.structure(), loop, array) && has_holes(touched))
    return std::nullopt;
  const isl::pw_aff first = isl::manage(isl_set_dim_min(touched.copy(), 0));
  const isl::pw_aff length =
      isl::manage(isl_set_dim_max(touched.copy(), 0)).sub(first).add_constant(1);
  const std::optional<Formula> first_text = guards.translator().formula_of(first);
  const std::optional<Formula> length_text = guards.translator().formula_of(length);
  if (!first_text || !length_text) return std::nullopt;
  return Section{touched, length, *first_text, *length_text};
}

}  // namespace tbda::polyhedral
