// The test has four parts, and each may rely on those before it:
//
// 1. Each parameter is fetched, if the nest would have done that too, and is not too large.
// 2. Every loop ends, no integer wraps, and different subscripts mean different elements.
// 3. The caller's own conditions hold, such as that the input is large enough.
// 4. No array that is written overlaps another. That includes what the parameters came from.
//
// An offset such as `8*n*i + 8*j` is not affine. But it is a sum of invariants, each times an
// affine function. isl finds the range of those functions, and the test multiplies the ranges out.
#include "polyhedral/planner/guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "polyhedral/planner/body.h"
#include "polyhedral/planner/refusal.h"

namespace tbda::polyhedral::planner {
namespace {

struct Unbounded : Refusal {
  Unbounded() : Refusal{"a subscript is not affine"} {}
};

class GuardBuilder {
 public:
  GuardBuilder(const Request& request, const Scop& scop, Formulas& formulas)
      : request_(request),
        scop_(scop),
        region_(request.region),
        evaluator_(scop_.evaluator()),
        formulas_(formulas),
        limit_(formulas_.new_variable()),
        known_(scop_.symbols().type_ranges()) {}

  Guard build(const Demands& demands) {
    unfetched_ = demands.unfetched;
    steps_.push_back({Action::set, limit_});
    for (Index parameter = 0; parameter < region_.parameters.size(); ++parameter) {
      if (!unfetched_.contains(parameter)) fetch(parameter);
    }
    for (const Product& product : evaluator_.products()) limit_product(product);
    require(formulas_.of(formulas_.context(), known_), "it may never end");
    known_ = known_.intersect(formulas_.context());
    for (const Assumption& assumption : scop_.assumptions()) test(assumption);
    test_trusted_loads();
    for (const Demand& demand : demands.conditions) {
      if (require(demand.holds, demand.if_impossible)) mention(demand.name);
    }
    if (demands.least_bytes > 0) test_bytes(demands.least_bytes);
    test_overlaps();
    std::map<Index, Interval> offsets;
    for (const Index array : demands.measured) offsets[array] = offsets_of(array).value();
    return {std::move(steps_), fmt::format("{}", fmt::join(tests_, ", ")), std::move(doubts_),
            std::move(offsets)};
  }

 private:
  /// False if there is nothing to test.
  bool require(Value condition, const std::string& if_impossible) {
    const std::optional<std::int64_t> known = formulas_.constant_of(condition);
    if (known == 0) throw Refusal{if_impossible};
    if (!known) steps_.push_back({Action::require, none, {condition}});
    return !known;
  }

  void mention(const std::string& test) {
    if (std::ranges::count(tests_, test) == 0) tests_.push_back(test);
  }

  std::string name_of(Index array) const {
    const std::string& name = region_.arrays[array].name;
    return name.empty() ? "an array" : name;
  }

  void take_as_small(const isl::id& parameter) {
    const isl::val widest = isl::val(known_.ctx(), widest_parameter).pow2();
    known_ = with_parameter(known_, parameter, widest.neg(), widest);
  }

  void require_within(Value value, Value low, Value high) {
    require(formulas_.both(formulas_.at_most(low, value), formulas_.at_most(value, high)),
            "its numbers are too large");
  }

  void fetch(Index parameter) {
    const format::nest::Fetch& fetch = request_.fetches[parameter];
    const format::Parameter& note = region_.parameters[parameter];
    if (!fetch.blocks.empty()) {
      require(
          formulas_.of(surely_reached(fetch.blocks, parameter), known_),
          fmt::format("it reads {} only on some paths", note.name.empty() ? "a bound" : note.name));
    }
    Step step{Action::fetch, parameter};
    for (const Index value : fetch.values) step.formulas.push_back(formulas_.of(value));
    steps_.push_back(step);
    if (note.is_base) return;

    const Value value = formulas_.variable(parameter);
    const Value limit = formulas_.variable(limit_);
    require_within(value, formulas_.scaled(limit, note.is_unsigned ? 0 : -1), limit);
    take_as_small(scop_.symbols().parameter(parameter));
    if (fetch.expected == 0) return;
    require(formulas_.equal(value, formulas_.constant(fetch.expected)), "");
    mention("unit strides");
  }

  /// The values of the earlier parameters for which one of the blocks runs, and nothing has
  /// wrapped.
  isl::set surely_reached(const std::vector<Index>& blocks, Index parameter) const {
    isl::set reached = isl::set::empty(known_.space());
    for (const Index block : blocks) {
      if (!scop_.domain(block).is_exact) continue;
      isl::set iterations = scop_.started(block);
      if (request_.doubts_later_iterations) {
        for (int depth = 0; depth < scop_.structure().depth(block); ++depth)
          iterations = isl::manage(isl_set_fix_si(iterations.release(), isl_dim_set, depth, 0));
      }
      reached = reached.unite(iterations.params());
    }
    isl::set missed = known_.subtract(reached);
    for (const Assumption& assumption : scop_.assumptions()) {
      if (assumption.wrap == none || !assumption.violations) continue;
      missed =
          missed.unite(for_all_from(parameter, assumption.violations->unite(known_.complement())));
    }
    return for_all_from(parameter, missed.complement());
  }

  /// The values of the parameters before this one that are in the set whatever the others are.
  isl::set for_all_from(Index parameter, const isl::set& values) const {
    isl::set others = values.complement();
    for (; parameter < region_.parameters.size(); ++parameter) {
      if (!region_.parameters[parameter].is_base)
        others = others.project_out_param(scop_.symbols().parameter(parameter));
    }
    for (const Product& product : evaluator_.products())
      others = others.project_out_param(product.parameter);
    return others.complement();
  }

  void limit_product(const Product& product) {
    const Value widest = formulas_.constant(std::int64_t{1} << widest_parameter);
    const isl::set anywhere = known_.space().universe_set();
    require_within(formulas_.of(anywhere.param_pw_aff_on_domain(product.parameter)),
                   formulas_.scaled(widest, -1), widest);
    take_as_small(product.parameter);
  }

  void test(const Assumption& assumption) {
    if (assumption.array != none && !is_written(scop_.structure(), assumption.array)) return;
    const std::string failure =
        assumption.array != none ? fmt::format("the rows of {} overlap", name_of(assumption.array))
                                 : "an integer wraps";
    Value holds = none;
    if (assumption.violations) {
      holds = formulas_.of(known_.subtract(*assumption.violations), known_);
    } else if (assumption.domain) {
      holds = stays_in_range(region_.expressions[assumption.wrap], *assumption.domain);
    } else {
      holds = are_apart(assumption.dimensions);
    }
    if (require(holds, failure)) mention(assumption.array != none ? "rows apart" : "no wrapping");
  }

  Value stays_in_range(const format::Expression& wrap, const isl::set& domain) {
    const auto [low, high] = range_of(evaluator_.polynomial(wrap.operands[0]), domain);
    const bool is_signed = wrap.op == Opcode::wrap_signed;
    // No formula that is tested can come near the ends of 64 bits.
    const std::int64_t end = std::int64_t{1}
                             << std::min<std::int64_t>(wrap.value - (is_signed ? 1 : 0), 61);
    return formulas_.both(formulas_.at_most(formulas_.constant(is_signed ? -end : 0), low),
                          formulas_.less(high, formulas_.constant(end)));
  }

  /// Each stride must be longer than the way that all those which are no longer can go together.
  Value are_apart(const std::vector<Dimension>& dimensions) {
    std::vector<std::pair<Value, Value>> strides_and_spans;
    for (const Dimension& dimension : dimensions) {
      const Value stride = formulas_.of(on_domain(dimension.stride, known_));
      const Value span = formulas_.plus(formulas_.extent_of(dimension.used, 0), -1);
      if (formulas_.constant_of(span) != 0)
        strides_and_spans.emplace_back(formulas_.maximum(stride, formulas_.scaled(stride, -1)),
                                       span);
    }
    const Value zero = formulas_.constant(0);
    Value all = formulas_.constant(1);
    for (const auto& one : strides_and_spans) {
      Value reach = zero;
      for (const auto& other : strides_and_spans) {
        if (&other == &one) continue;
        const Value way = formulas_.multiply(other.first, other.second);
        reach = formulas_.add(
            reach, formulas_.choice(formulas_.at_most(other.first, one.first), way, zero));
      }
      all = formulas_.both(all, formulas_.either(formulas_.at_most(one.second, zero),
                                                 formulas_.less(reach, one.first)));
    }
    return all;
  }

  void test_trusted_loads() {
    const std::vector<Site>& sites = scop_.structure().sites();
    for (Index load = 0; load < sites.size(); ++load) {
      const Index array = sites[load].access->array;
      if (!sites[load].access->is_trusted) continue;
      for (Index store = 0; store < sites.size(); ++store) {
        if (!sites[store].is_write() || sites[store].access->array != array) continue;
        const isl::set meeting = scop_.footprint(load).elements.range().intersect(
            scop_.footprint(store).elements.range());
        require(formulas_.of(known_.subtract(meeting.params()), known_),
                fmt::format("it keeps a counter or a bound in {}", name_of(array)));
      }
    }
  }

  void test_bytes(std::int64_t least) {
    Value bytes = formulas_.constant(0);
    for (Index array = 0; array < region_.arrays.size(); ++array) {
      if (const std::optional<Interval> range = bytes_of(array))
        bytes = formulas_.add(bytes, formulas_.subtract(range->high, range->low));
    }
    if (require(formulas_.at_most(formulas_.constant(least), bytes), "its data fits the cache"))
      mention("size");
  }

  void test_overlaps() {
    int pairs = 0;
    for (Index a = 0; a < region_.arrays.size(); ++a) {
      for (const Index b : region_.arrays[a].overlaps) {
        if (b <= a) continue;
        if (!has_extent(a) || !has_extent(b)) {
          doubts_.push_back({a, b});
          continue;
        }
        const std::optional<Interval> first = bytes_of(a);
        const std::optional<Interval> second = first ? bytes_of(b) : std::nullopt;
        if (!second) continue;
        require(formulas_.either(formulas_.at_most(first->high, second->low),
                                 formulas_.at_most(second->high, first->low)),
                "its arrays overlap");
        ++pairs;
      }
    }
    if (pairs > 0) mention(fmt::format("{} pair{} of arrays apart", pairs, pairs > 1 ? "s" : ""));
  }

  bool has_extent(Index array) {
    const Index base = region_.arrays[array].base;
    if (base == none || unfetched_.contains(base)) return false;
    try {
      bytes_of(array);
      return true;
    } catch (const Unbounded&) {
      return false;
    }
  }

  /// From the first address that the nest may touch to behind the last.
  std::optional<Interval> bytes_of(Index array) {
    if (const auto found = bytes_.find(array); found != bytes_.end()) return found->second;
    std::optional<Interval> all = offsets_of(array);
    if (all) {
      const Value base = formulas_.variable(region_.arrays[array].base);
      all = {formulas_.kept(formulas_.add(base, all->low), steps_),
             formulas_.kept(formulas_.add(base, all->high), steps_)};
    }
    return bytes_[array] = all;
  }

  /// The same from its base.
  std::optional<Interval> offsets_of(Index array) {
    std::optional<Interval> all;
    for (const Site& site : scop_.structure().sites()) {
      const isl::set& domain = scop_.full_domain(site.block);
      if (site.access->array != array || domain.intersect_params(formulas_.context()).is_empty())
        continue;
      Interval range = range_of(evaluator_.polynomial(site.access->offset), domain);
      range.high = formulas_.plus(range.high, site.reference->size);
      all = !all ? range
                 : Interval{formulas_.minimum(all->low, range.low),
                            formulas_.maximum(all->high, range.high)};
    }
    return all;
  }

  /// Right wherever the domain is not empty.
  Interval range_of(const Polynomial& polynomial, const isl::set& domain) {
    Polynomial fixed;
    std::map<Monomial, Polynomial> varying;  // by invariant factor
    std::vector<std::tuple<Monomial, std::int64_t, Index>> reaches;
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
      Monomial factor;
      Monomial rest;
      std::ranges::partition_copy(monomial, std::back_inserter(factor), std::back_inserter(rest),
                                  [&](Index one) { return evaluator_.is_invariant(one); });
      if (const std::optional<Index> limit = limit_of(rest)) {
        reaches.emplace_back(factor, coefficient, *limit);
      } else {
        rest.empty() ? fixed.add(factor, coefficient) : varying[factor].add(rest, coefficient);
      }
    }
    Interval total{formulas_.of(fixed), formulas_.of(fixed)};
    for (const auto& [factor, function] : varying) {
      const Value times = formulas_.of(Polynomial(factor, 1));
      const Interval range = affine_range_of(function, domain);
      const Value first = formulas_.multiply(times, range.low);
      const Value last = formulas_.multiply(times, range.high);
      total.low = formulas_.add(total.low, factor.empty() ? first : formulas_.minimum(first, last));
      total.high =
          formulas_.add(total.high, factor.empty() ? last : formulas_.maximum(first, last));
    }
    for (const auto& [factor, coefficient, limit] : reaches) {
      const Value way =
          formulas_.multiply(formulas_.of(Polynomial(factor, coefficient)), formulas_.of(limit));
      total.low = formulas_.add(total.low, formulas_.minimum(way, formulas_.constant(0)));
      total.high = formulas_.add(total.high, formulas_.maximum(way, formulas_.constant(0)));
    }
    return total;
  }

  /// Of a subscript that is data, but stays within the bounds that its array is declared with.
  std::optional<Index> limit_of(const Monomial& monomial) const {
    if (monomial.size() != 1) return std::nullopt;
    const format::Expression& atom = region_.expressions[monomial[0]];
    if (atom.op != Opcode::data || atom.operands.empty()) return std::nullopt;
    return atom.operands[0];
  }

  Interval affine_range_of(const Polynomial& function, const isl::set& domain) {
    const std::pair key{to_text(domain), function.terms()};
    if (const auto found = ranges_.find(key); found != ranges_.end()) return found->second;
    const std::optional<isl::pw_aff> value = evaluator_.value(function);
    if (!value) throw Unbounded();
    const isl::set values = domain.apply(value->as_map());
    if (!scop_.are_loops_counted() &&
        isl_set_is_bounded(values.intersect_params(formulas_.context()).get()) != isl_bool_true)
      throw Unbounded();
    return ranges_[key] = formulas_.range_of(values, 0);
  }

  const Request& request_;
  const Scop& scop_;
  const format::Region& region_;
  Evaluator& evaluator_;
  Formulas& formulas_;
  Index limit_;
  isl::set known_;  // of the parameters, after the steps so far
  std::set<Index> unfetched_;
  Steps steps_;
  std::vector<format::nest::Doubt> doubts_;
  std::vector<std::string> tests_;
  std::map<Index, std::optional<Interval>> bytes_;
  std::map<std::pair<std::string, Polynomial::Terms>, Interval> ranges_;
};

}  // namespace

Guard build_guard(const Request& request, const Scop& scop, Formulas& formulas,
                  const Demands& demands) {
  return GuardBuilder(request, scop, formulas).build(demands);
}

}  // namespace tbda::polyhedral::planner
