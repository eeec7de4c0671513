// Subscripts stand for an offset only if different subscripts mean different offsets. That is so if
// the subscripts that are used in each dimension span no more than its extent. Where strides are
// unrelated, as in a Fortran array descriptor, it can only be tested for given parameter values.
#include "polyhedral/model/subscripts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "polyhedral/model/strides.h"

namespace tbda::polyhedral {
namespace {

bool are_apart(const std::vector<Dimension>& dimensions, const isl::set& parameters) {
  std::vector<std::pair<isl::val, isl::val>> steps;  // the stride, and how many of it are taken
  for (const Dimension& dimension : dimensions) {
    const isl::set used = dimension.used.intersect_params(parameters);
    const std::optional<isl::val> stride = value_at(dimension.stride, parameters);
    if (!stride || used.is_empty()) return true;  // the run never came to the array
    const isl::val span = used.dim_max_val(0).sub(used.dim_min_val(0));
    if (!span.is_zero()) steps.emplace_back(stride->abs(), span);
  }
  std::ranges::sort(steps, [](const auto& a, const auto& b) { return a.first.lt(b.first); });
  isl::val reach = isl::val::zero(parameters.ctx());
  for (const auto& [stride, span] : steps) {
    if (!stride.gt(reach)) return false;
    reach = reach.add(stride.mul(span));
  }
  return true;
}

class LayoutBuilder {
 public:
  LayoutBuilder(Index array, const Structure& structure, Evaluator& evaluator,
                const std::vector<Domain>& domains)
      : array_(array),
        structure_(structure),
        evaluator_(evaluator),
        domains_(domains),
        line_(universe(evaluator.space().ctx(), 1)),
        anywhere_(all_pairs(evaluator.space(), line_)) {
    std::int64_t unit = 0;
    for (Index site = 0; site < structure.sites().size(); ++site) {
      const format::Access& access = *structure.sites()[site].access;
      if (access.array != array) continue;
      (access.reference == none ? ends_ : sites_).push_back(site);
      unit = std::gcd(std::gcd(unit, evaluator.polynomial(access.offset).content()),
                      evaluator.polynomial(access.size).content());
    }
    unit_ = std::max<std::int64_t>(unit, 1);
    for (const Index site : sites_) {
      offsets_.push_back(evaluator.polynomial(structure.sites()[site].access->offset).over(unit_));
    }
  }

  Layout build(bool may_assume) {
    try {
      if (std::optional<Layout> layout = split_as_declared()) return *layout;
      if (std::optional<Layout> layout = split(may_assume)) return *layout;
    } catch (const Unwieldy&) {  // then the offsets stay whole
    }
    Layout layout{unit_, {}, {}};
    for (std::size_t i = 0; i < sites_.size(); ++i) add_footprint(i, {offsets_[i]}, false, layout);
    add_ends(1, layout);
    return layout;
  }

 private:
  struct Parts {
    Polynomial affine;
    Polynomial unknown;
  };

  format::Indexing indexing() const { return structure_.region().arrays[array_].indexing; }

  Parts parts_of(const Polynomial& polynomial) {
    Parts parts;
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
      (evaluator_.value(monomial) ? parts.affine : parts.unknown).add(monomial, coefficient);
    }
    return parts;
  }

  /// All that a sum of unknown terms can come to.
  isl::set range_of(const Polynomial& unknown) {
    const isl::val zero = isl::val::zero(line_.ctx());
    isl::set total = interval(line_.ctx(), zero, zero);
    for (const auto& [monomial, coefficient] : unknown.terms()) {
      const format::Expression& atom = structure_.region().expressions[monomial[0]];
      isl::set values = line_;
      if (monomial.size() == 1 && atom.op == format::Opcode::data && !atom.operands.empty()) {
        const format::Expression& limit = structure_.region().expressions[atom.operands[0]];
        values = interval(line_.ctx(), zero, isl::val(line_.ctx(), limit.value));
      }
      const isl::set scaled = values.apply(dimension_of(line_, 0).scale(coefficient).as_map());
      total = total.apply(scaled.translation());
    }
    return total;
  }

  isl::map relation_of(const Polynomial& subscript) {
    const Parts parts = parts_of(subscript);
    const isl::map known = evaluator_.value(parts.affine).value().as_map();
    return parts.unknown.is_zero() ? known
                                   : known.apply_range(range_of(parts.unknown).translation());
  }

  std::optional<isl::pw_aff> size_of(std::size_t i) {
    const Index size = structure_.sites()[sites_[i]].access->size;
    return evaluator_.value(evaluator_.polynomial(size).over(unit_));
  }

  /// From the first element of an access to all of them.
  isl::map widened(const isl::map& first, std::size_t i) {
    const std::optional<isl::pw_aff> size = size_of(i);
    const isl::pw_aff zero = evaluator_.value(Polynomial()).value();
    if (size && size->plain_is_equal(zero.add_constant(1))) return first;
    const isl::map extra = anywhere_.lower_bound(zero);
    return sum(first, size ? extra.upper_bound(size->add_constant(-1)) : extra);
  }

  /// A subscript that is not affine can spill into the dimensions ahead of it, so all are given up
  /// unless it is the first and the others nest within it.
  bool is_lost(const std::vector<Polynomial>& subscripts, bool is_nested) {
    return std::any_of(subscripts.begin() + (is_nested ? 1 : 0), subscripts.end(),
                       [&](const Polynomial& subscript) { return !evaluator_.value(subscript); });
  }

  isl::map dimension_relation(std::size_t i, const std::vector<Polynomial>& subscripts,
                              std::size_t k) {
    const isl::map first = relation_of(subscripts[k]);
    return k + 1 == subscripts.size() ? widened(first, i) : first;
  }

  void add_footprint(std::size_t i, const std::vector<Polynomial>& subscripts, bool is_given_up,
                     Layout& layout) {
    const isl::set& space = evaluator_.space();
    Footprint footprint{all_pairs(space, universe(space.ctx(), 0)), size_of(i).has_value()};
    for (const Index row : structure_.sites()[sites_[i]].access->row) {
      const std::optional<isl::pw_aff> value = evaluator_.value(row);
      footprint.elements = concatenate(footprint.elements, value ? value->as_map() : anywhere_);
      footprint.is_exact = footprint.is_exact && value;
    }
    for (std::size_t k = 0; k < subscripts.size(); ++k) {
      footprint.elements = concatenate(
          footprint.elements, is_given_up ? anywhere_ : dimension_relation(i, subscripts, k));
      footprint.is_exact = footprint.is_exact && !is_given_up && evaluator_.value(subscripts[k]);
    }

    const Parts parts = parts_of(offsets_[i]);
    footprint.unknown = parts.unknown;
    if (!parts.unknown.is_zero()) footprint.beyond_unknown = widened(relation_of(parts.affine), i);
    for (const auto& [monomial, coefficient] : parts.unknown.terms()) {
      for (const Index factor : monomial) {
        footprint.settled = std::max(footprint.settled, evaluator_.settled_depth(factor));
      }
    }
    layout.sites.emplace(sites_[i], footprint);
  }

  void add_ends(std::size_t dimensions, Layout& layout) const {
    const Index rows = structure_.region().arrays[array_].row_levels;
    const isl::set all = universe(line_.ctx(), rows + dimensions);
    for (const Index site : ends_) {
      layout.sites.emplace(site, Footprint{all_pairs(evaluator_.space(), all)});
    }
  }

  const isl::set& domain_of(std::size_t i) const {
    return domains_[structure_.sites()[sites_[i]].block].iterations;
  }

  /// Division leaves `i*n + n - 1` as (i + 1, -1), which this turns into (i, n - 1).
  void normalize(std::size_t i, std::vector<Polynomial>& subscripts, std::size_t k,
                 const Polynomial& extent) {
    const isl::pw_aff zero = evaluator_.value(Polynomial()).value();
    const isl::pw_aff limit = evaluator_.value(extent).value();
    const isl::pw_aff subscript = evaluator_.value(subscripts[k]).value();
    const isl::set domain = domain_of(i).intersect(limit.gt_set(zero));
    const int carry = domain.is_disjoint(subscript.ge_set(zero))    ? -1
                      : domain.is_disjoint(subscript.lt_set(limit)) ? 1
                                                                    : 0;
    subscripts[k].add(extent, -carry);
    subscripts[k - 1].add(Monomial(), carry);
  }

  /// The parameter values for which the subscripts in `used` do not fit into the extent.
  isl::set overflows(const isl::set& used, const Polynomial& extent) {
    const isl::pw_aff limit = on_domain(evaluator_.value(extent).value(), line_);
    const isl::pw_aff subscript = dimension_of(line_, 0);
    const isl::set beyond = subscript.ge_set(limit).unite(subscript.lt_set(subscript.scale(0)));
    const isl::set possible = used.intersect_params(evaluator_.symbols().type_ranges());
    if (possible.is_disjoint(beyond)) return isl::set::empty(used.params().space());
    const isl::set spans = all_pairs(possible, possible).deltas();
    return spans.intersect(subscript.ge_set(limit.max(limit.neg()))).params().coalesce();
  }

  std::vector<Dimension> dimensions_of(Shape& shape,
                                       const std::optional<std::vector<Polynomial>>& extents) {
    std::vector<Dimension> dimensions;
    for (const Polynomial& stride : shape.strides) {
      dimensions.push_back({evaluator_.value(stride).value(), isl::set::empty(line_.space())});
    }
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      std::vector<Polynomial>& subscripts = shape.subscripts[i];
      if (is_lost(subscripts, extents.has_value())) continue;
      for (std::size_t k = dimensions.size(); k-- > 0;) {
        if (extents && k > 0) normalize(i, subscripts, k, (*extents)[k - 1]);
        isl::set& used = dimensions[k].used;
        used = used.unite(domain_of(i).apply(dimension_relation(i, subscripts, k))).coalesce();
      }
    }
    return dimensions;
  }

  /// The subscript that goes with each product of strides.
  using ByStride = std::map<Monomial, Polynomial>;

  bool has_role(Index factor, format::LayoutRole role) const {
    const format::Expression& atom = structure_.region().expressions[factor];
    return atom.op == format::Opcode::parameter &&
           structure_.region().parameters[atom.value].layout == role;
  }

  bool has_origin(const Monomial& monomial) const {
    return std::ranges::any_of(
        monomial, [&](Index factor) { return has_role(factor, format::LayoutRole::origin); });
  }

  /// The terms that have an array's origin.
  std::set<Monomial> origins_in(const Polynomial& offset) const {
    std::set<Monomial> origins;
    for (const auto& [monomial, coefficient] : offset.terms()) {
      if (has_origin(monomial)) origins.insert(monomial);
    }
    return origins;
  }

  /// What a POINTER multiplies its origin and all of its subscripts with.
  Monomial span_in(const std::set<Monomial>& origins) const {
    Monomial span = origins.size() == 1 ? *origins.begin() : Monomial();
    std::erase_if(span, [&](Index factor) { return !has_role(factor, format::LayoutRole::other); });
    return span;
  }

  ByStride by_stride(const Polynomial& offset, const Monomial& span) const {
    const auto is_stride = [&](Index factor) {
      return has_role(factor, format::LayoutRole::stride) || std::ranges::count(span, factor) > 0;
    };
    ByStride subscripts;
    for (const auto& [monomial, coefficient] : offset.terms()) {
      Monomial stride;
      Monomial rest;
      std::ranges::partition_copy(monomial, std::back_inserter(stride), std::back_inserter(rest),
                                  is_stride);
      subscripts[stride].add(rest, coefficient);
    }
    return subscripts;
  }

  /// One procedure may multiply the first subscript by its stride, while another knows that to be 1
  /// and leaves it under `plain`. No access has both, so one that does shows another dimension.
  bool may_be_left_out(const Monomial& stride, const Monomial& plain,
                       const std::vector<ByStride>& elements) const {
    std::int64_t step = 0;  // a multiple of the size of an element
    std::int64_t plain_step = 0;
    bool is_missing = false;
    for (ByStride subscripts : elements) {
      for (const auto& [factors, coefficient] : subscripts[stride].terms()) {
        if (factors.size() == 1 &&
            structure_.region().expressions[factors.front()].op == format::Opcode::parameter)
          continue;  // it may be a span
        if (factors.size() <= 1) step = std::gcd(step, coefficient);
      }
      const Polynomial& first = subscripts[plain];
      for (const auto& [factors, coefficient] : first.terms()) {
        if (has_origin(factors)) continue;
        if (subscripts[stride].is_zero()) {
          is_missing = true;
        } else if (!factors.empty() || first.is_constant()) {
          plain_step = std::max(plain_step, std::abs(coefficient));
        }
      }
    }
    // Smaller steps lead to the members of an element.
    return is_missing && (step == 0 || plain_step < step);
  }

  /// gfortran's own strides need no assumption, since each subscript of a valid program is within
  /// its bounds. An access that is not to one element, counted from the origin, may span them all.
  std::optional<Layout> split_as_declared() {
    if (indexing() == format::Indexing::linear) return std::nullopt;
    const bool has_calls = indexing() == format::Indexing::by_subscripts;
    std::set<Monomial> origin;
    for (const Polynomial& offset : offsets_) origin = std::max(origin, origins_in(offset));
    const Monomial span = span_in(origin);
    const auto is_element = [&](std::size_t i) {
      return (origin.size() == 1 || (origin.empty() && has_calls)) &&
             origins_in(offsets_[i]) == origin &&
             structure_.sites()[sites_[i]].reference->size != 0;
    };
    std::set<Monomial, std::greater<>> strides{Monomial()};
    std::vector<ByStride> elements;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      const ByStride own = by_stride(offsets_[i], span);
      for (const auto& [stride, subscript] : own) strides.insert(stride);
      if (is_element(i)) elements.push_back(own);
    }
    if (strides.size() == 1) return std::nullopt;
    // The sum of two subscripts is the same for one element, whether they are one dimension or two.
    std::vector<Monomial> joined;
    std::ranges::copy_if(strides, std::back_inserter(joined), [&](const Monomial& stride) {
      return has_calls && stride.size() > span.size() && may_be_left_out(stride, span, elements);
    });
    Layout layout{unit_, {}, {}};
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      ByStride own = by_stride(offsets_[i], span);
      for (const Monomial& stride : joined) own[span].add(std::exchange(own[stride], {}));
      std::vector<Polynomial> subscripts;
      subscripts.reserve(strides.size());
      for (const Monomial& stride : strides) subscripts.push_back(own[stride]);
      add_footprint(i, subscripts, !is_element(i), layout);
      layout.sites.at(sites_[i]).is_exact &= joined.empty();
    }
    add_ends(strides.size(), layout);
    return layout;
  }

  Steps steps_as_written() const {
    Steps steps(sites_.size());
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      for (const std::int64_t bytes : structure_.sites()[sites_[i]].access->multipliers) {
        if (bytes % unit_ == 0) steps[i].push_back(bytes / unit_);
      }
    }
    return steps;
  }

  std::optional<Layout> split(bool may_assume) {
    Shape shape = find_shape(offsets_, evaluator_, steps_as_written());
    const std::optional<std::vector<Polynomial>> extents = shape.extents();
    if (shape.strides.size() == 1 || (!extents && !may_assume)) return std::nullopt;
    const std::vector<Dimension> dimensions = dimensions_of(shape, extents);

    const std::string& name = structure_.region().arrays[array_].name;
    Assumption assumption{"the rows of " + name + " do not overlap", none, array_};
    if (extents) {
      isl::set violations = isl::set::empty(line_.params().space());
      for (std::size_t k = 1; k < dimensions.size(); ++k) {
        violations = violations.unite(overflows(dimensions[k].used, (*extents)[k - 1]));
      }
      const isl::set ever_used =
          dimensions[0].used.params().intersect(evaluator_.symbols().type_ranges());
      if (!violations.is_empty() && (!may_assume || ever_used.is_subset(violations))) {
        return std::nullopt;
      }
      assumption.violations = violations;
    } else {
      assumption.dimensions = dimensions;
      assumption.holds_at = [=](const isl::set& values) { return are_apart(dimensions, values); };
    }

    Layout layout{unit_, {}, {}};
    if (!extents || !assumption.violations->is_empty()) layout.assumed = assumption;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      add_footprint(i, shape.subscripts[i], is_lost(shape.subscripts[i], extents.has_value()),
                    layout);
    }
    add_ends(dimensions.size(), layout);
    return layout;
  }

  Index array_;
  const Structure& structure_;
  Evaluator& evaluator_;
  const std::vector<Domain>& domains_;
  isl::set line_;
  isl::map anywhere_;
  std::int64_t unit_ = 1;
  std::vector<Index> sites_;         // the references
  std::vector<Polynomial> offsets_;  // theirs, in units
  std::vector<Index> ends_;          // of lives
};

}  // namespace

Layout lay_out(Index array, const Structure& structure, Evaluator& evaluator,
               const std::vector<Domain>& domains, bool may_assume) {
  return LayoutBuilder(array, structure, evaluator, domains).build(may_assume);
}

}  // namespace tbda::polyhedral
