// A loop ahead of the real one reads the same subscripts, and tells whether two iterations would
// meet: the inspector of Saltz, Mirchandaney and Crowley (IEEE TC 40, 1991). There are two kinds.
//
//   to[3 * at[i] + k], for k < 3             each element belongs to one value of an index, so the
//                                            indices must be distinct
//   to[k], for first[i] <= k < first[i + 1]  the offsets lie in a stretch, whose ends are formulas
//   rows[i][k], for k < n                    in what the iteration reads. These must be apart
#include "polyhedral/proof/inspection.h"

#include <algorithm>
#include <utility>

#include "polyhedral/proof/arrays.h"
#include "polyhedral/proof/privatisation.h"

namespace tbda::polyhedral {
namespace {

bool has_factor(const Polynomial& polynomial, Index atom) {
  return std::ranges::any_of(polynomial.terms(), [&](const auto& term) {
    return std::ranges::count(term.first, atom) > 0;
  });
}

/// Whether iterations in which the lookup has different values touch different elements.
bool places_all(const OneIteration& one, const format::Links& links, Index array,
                const format::Lookup& lookup) {
  const Scop& scop = one.scop();
  const std::vector<Index> sites = sites_of(scop.structure(), array);
  const auto place = [](const format::Lookup& any) {
    return std::tuple(any.array, any.offset, any.bytes, any.is_unsigned);
  };
  std::optional<isl::map> all;
  for (const Index at : sites) {
    const Polynomial offset =
        scop.evaluator().polynomial(scop.structure().sites()[at].access->offset);
    const auto own = std::ranges::find_if(links.lookups, [&](const format::Lookup& other) {
      return place(other) == place(lookup) && has_factor(offset, other.atom);
    });
    const std::optional<isl::pw_aff> index =
        own != links.lookups.end() ? scop.evaluator().value(own->atom) : std::nullopt;
    if (!index) return false;
    const int depth = scop.structure().depth(scop.structure().sites()[at].block);
    const isl::map by_index = one.in_any_iteration(
        domain_prefix(index->as_map(), depth).reverse().apply_range(scop.footprint(at).elements));
    all = all ? all->unite(by_index).coalesce() : by_index;
  }
  return all.value().is_injective();
}

/// The one that all accesses are placed by.
const format::Lookup* common_lookup(const OneIteration& one, const format::Links& links,
                                    Index array) {
  const Structure& structure = one.scop().structure();
  const format::Access& first = *structure.sites()[sites_of(structure, array).front()].access;
  const Polynomial offset = one.scop().evaluator().polynomial(first.offset);
  const auto found = std::ranges::find_if(links.lookups, [&](const format::Lookup& lookup) {
    return first.row.empty() && has_factor(offset, lookup.atom) &&
           places_all(one, links, array, lookup);
  });
  return found != links.lookups.end() ? &*found : nullptr;
}

bool has_source(const Formula& formula, const std::string& text) {
  return formula.text == text || std::ranges::any_of(formula.operands, [&](const Formula& part) {
           return has_source(part, text);
         });
}

class Inspector {
 public:
  Inspector(const Scop& scop, const OneIteration& one, const format::OpenMpLoop& loop,
            Guards& guards)
      : scop_(scop),
        structure_(scop.structure()),
        one_(one),
        loop_(loop),
        guards_(guards),
        translator_(one.scop(), no_hints_) {}

  std::optional<Inspection> inspect(Index array) && {
    const format::Lookup* index = common_lookup(one_, loop_.links, array);
    inspection_.kind = index != nullptr ? Inspection::Kind::distinct : Inspection::Kind::apart;
    inspection_.name = name_of_array(structure_, index != nullptr ? index->array : array);
    if (index == nullptr && !find_stretch(array)) return std::nullopt;
    for (const format::Lookup& lookup : loop_.links.lookups) {
      const std::string variable = variable_of(lookup);
      const bool is_used = &lookup == index || has_source(inspection_.low, variable) ||
                           has_source(inspection_.high, variable);
      if (is_used && !add_element(lookup)) return std::nullopt;
    }
    return !inspection_.elements.empty() && add_guards() ? std::optional(inspection_)
                                                         : std::nullopt;
  }

 private:
  const isl::set& possible() const { return scop_.symbols().type_ranges(); }

  std::string variable_of(const format::Lookup& lookup) const {
    return variable_for_lookup(&lookup - loop_.links.lookups.data());
  }

  bool find_stretch(Index array) {
    const Scop& scop = one_.scop();
    const std::vector<Index> sites = sites_of(scop.structure(), array);
    const std::vector<Index>& row = scop.structure().sites()[sites.front()].access->row;
    std::vector<Translator::Use> uses;
    for (const Index at : sites) {
      const Site& site = scop.structure().sites()[at];
      if (site.access->row != row) return false;
      uses.push_back({scop.evaluator().polynomial(site.access->offset),
                      scop.evaluator().polynomial(site.access->size),
                      scop.full_domain(site.block).intersect(one_.inspected_points())});
    }
    const std::optional<Bounds> bounds = translator_.bounds_of(uses);
    if (!bounds || row.size() > 1 || varies(bounds->given)) return false;
    given_ = bounds->given;
    inspection_.low = bounds->low;
    inspection_.high = bounds->high;
    if (row.empty()) return true;
    const auto pointer =
        std::ranges::find_if(loop_.links.lookups, [&](const format::Lookup& lookup) {
          return lookup.rows == array && lookup.offset == row.front();
        });
    if (pointer == loop_.links.lookups.end()) return false;
    for (Formula* end : {&inspection_.low, &inspection_.high})
      *end = add(source(variable_of(*pointer), address_bits), *end);
    return true;
  }

  bool varies(const Formula& formula) const {
    return has_source(formula, std::string(inspected_iteration)) ||
           std::ranges::any_of(loop_.links.lookups, [&](const format::Lookup& lookup) {
             return has_source(formula, variable_of(lookup));
           });
  }

  bool add_element(const format::Lookup& lookup) {
    const Polynomial offset = one_.scop().evaluator().polynomial(lookup.offset);
    const bool is_fortran = structure_.function().language == format::Language::fortran;
    const std::optional<Formula> place =
        is_fortran ? subscript_of(lookup, offset) : address_of(lookup, offset);
    if (!place || !is_always_read(lookup)) return false;
    inspection_.elements.push_back({variable_of(lookup), lookup.array, lookup.table, *place,
                                    lookup.bytes, lookup.is_unsigned});
    return true;
  }

  /// With the inspected iteration for that of the loop.
  std::optional<Formula> formula_of(const Polynomial& polynomial) {
    const std::optional<isl::pw_aff> value = one_.scop().evaluator().value(polynomial);
    if (!value) return std::nullopt;
    const isl::set values = one_.inspected_points().apply(value->as_map());
    return values.is_singleton()
               ? translator_.formula_of(isl::manage(isl_set_dim_min(values.copy(), 0)))
               : std::nullopt;
  }

  std::optional<Formula> address_of(const format::Lookup& lookup, const Polynomial& offset) {
    const Index base = structure_.region().arrays[lookup.array].base;
    const std::optional<Formula> start = base != none ? translator_.parameter(base) : std::nullopt;
    const std::optional<Formula> rest = formula_of(offset);
    return start && rest ? std::optional(add(*start, *rest)) : std::nullopt;
  }

  /// gfortran multiplies it by a stride unless that is 1, and adds an origin or takes off the lower
  /// bound.
  std::optional<Formula> subscript_of(const format::Lookup& lookup, const Polynomial& offset) {
    if (lookup.table.empty() || offset.content() % lookup.bytes != 0) return std::nullopt;
    const auto role_of = [&](Index factor) {
      const format::Expression& atom = structure_.region().expressions[factor];
      return atom.op == format::Opcode::parameter
                 ? structure_.region().parameters[atom.value].layout
                 : format::LayoutRole::other;
    };
    Polynomial subscript;
    std::set<Monomial> strides;
    bool has_origin = false;
    const Polynomial elements = offset.over(lookup.bytes);
    for (const auto& [monomial, coefficient] : elements.terms()) {
      if (monomial.size() == 1 && coefficient == 1 &&
          role_of(monomial[0]) == format::LayoutRole::origin && !std::exchange(has_origin, true))
        continue;
      Monomial stride;
      Monomial rest;
      std::ranges::partition_copy(
          monomial, std::back_inserter(stride), std::back_inserter(rest),
          [&](Index factor) { return role_of(factor) == format::LayoutRole::stride; });
      strides.insert(stride);
      subscript.add(rest, coefficient);
    }
    std::optional<Formula> formula = strides.size() == 1 ? formula_of(subscript) : std::nullopt;
    if (!formula || has_origin) return formula;
    return add(source("lbound(" + lookup.table + ", 1, 8)", 63), *formula);
  }

  /// An element that some iteration does not read may not be there. Nor may the loop change it.
  bool is_always_read(const format::Lookup& lookup) {
    const std::vector<Index> reads = sites_of(structure_, lookup.array);
    if (std::ranges::any_of(reads, [&](Index at) { return structure_.sites()[at].is_write(); }))
      return false;
    if (lookup.is_read_first) return true;
    for (const Index at : loop_.links.endings.has_any() ? std::vector<Index>() : reads) {
      const Site& site = structure_.sites()[at];
      if (site.access->offset != lookup.offset || !site.access->row.empty()) continue;
      const Index latch = structure_.latch_of(structure_.region().blocks[0].loop);
      if (latch != none && !loop_.header.is_precounted && structure_.dominates(site.block, latch))
        return true;
      if (!scop_.domain_of_site(at).is_exact) continue;
      const isl::set reading = prefix(scop_.domain_of_site(at).iterations, 1);
      unsafe_ = unsafe_.unite(whole_iterations(scop_, loop_).subtract(reading).params());
      return true;
    }
    return false;
  }

  bool add_guards() {
    const isl::set iterations = whole_iterations(scop_, loop_);
    if (isl_set_is_bounded(iterations.get()) != isl_bool_true) return false;
    const std::optional<Formula> count = guards_.translator().formula_of(
        isl::manage(isl_set_dim_max(iterations.copy(), 0)).add_constant(1));
    const isl::set empty = possible().subtract(iterations.params());
    if (!count || !guards_.exclude(unsafe_.unite(empty), possible(), Condition::Kind::order) ||
        !guards_.require(given_, Condition::Kind::order))
      return false;
    inspection_.count = *count;
    const auto is_safe = [&](const Formula& formula) {
      return guards_.require_safe(formula, Condition::Kind::order);
    };
    return is_safe(*count) && is_safe(inspection_.low) && is_safe(inspection_.high) &&
           std::ranges::all_of(inspection_.elements, is_safe, &Inspection::Element::place);
  }

  const Scop& scop_;
  const Structure& structure_;
  const OneIteration& one_;
  const format::OpenMpLoop& loop_;
  Guards& guards_;
  std::set<Index> no_hints_;
  Translator translator_;  // of the one iteration
  Inspection inspection_;
  Formula given_ = truth(true);
  isl::set unsafe_ = isl::set::empty(possible().space());  // parameter values
};

}  // namespace

std::optional<Inspection::Kind> kind_of_inspection(const OneIteration& one,
                                                   const format::OpenMpLoop& loop, Index array) {
  if (common_lookup(one, loop.links, array) != nullptr) return Inspection::Kind::distinct;
  // Single elements are seldom in order, and an inspection would cost as much as their loop.
  const Structure& structure = one.scop().structure();
  const auto is_long = [&](Index at) {
    const Site& site = structure.sites()[at];
    return structure.depth(site.block) > 1 || site.reference->size == 0;
  };
  return std::ranges::any_of(sites_of(structure, array), is_long)
             ? std::optional(Inspection::Kind::apart)
             : std::nullopt;
}

std::optional<Inspection> inspect(const Scop& scop, const OneIteration& one,
                                  const format::OpenMpLoop& loop, Index array, Guards& guards) {
  return Inspector(scop, one, loop, guards).inspect(array);
}

}  // namespace tbda::polyhedral
