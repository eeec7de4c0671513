// Of `a[i * down + j * across]` the code does not tell which loop goes along the cache lines. If
// the profile had `across` at 1 throughout, we write the code for that case. The `n` of `a[i * n +
// j]` stays as it is: where that was 1, the input was only small.
#include "polyhedral/planner/unit_strides.h"

#include <algorithm>

#include "polyhedral/model/scop.h"
#include "polyhedral/planner/formulas.h"

namespace tbda::polyhedral::planner {
namespace {

using format::nest::Fetch;

bool was_always(const Fetch& fetch, std::int64_t value) {
  return fetch.seen && fetch.seen->low == value && fetch.seen->high == value;
}

void put_in_expected_values(format::nest::Request& request) {
  for (format::Expression& expression : request.region.expressions) {
    if (expression.op == format::Opcode::parameter &&
        request.fetches[expression.value].expected != 0)
      expression = {format::Opcode::sum, request.fetches[expression.value].expected};
  }
}

/// The parameters that an offset's varying terms are multiplied by. None if one of those terms has
/// a constant stride.
std::vector<Index> open_strides(const Polynomial& offset, const format::Region& region,
                                Evaluator& evaluator) {
  std::vector<Index> parameters;
  for (const auto& [monomial, coefficient] : offset.terms()) {
    Monomial fixed = monomial;
    if (std::erase_if(fixed, [&](Index one) { return !evaluator.is_invariant(one); }) == 0)
      continue;
    if (fixed.empty()) return {};
    const format::Expression& stride = region.expressions[fixed.front()];
    if (fixed.size() == 1 && stride.op == format::Opcode::parameter)
      parameters.push_back(stride.value);
  }
  return parameters;
}

bool is_new_unit(const Fetch& fetch) { return fetch.expected == 0 && was_always(fetch, 1); }

void expect_seen_units(format::nest::Request& request, isl::ctx ctx) {
  const Structure structure(request.function, request.region);
  const Scop scop(ctx, structure, {});
  for (const Site& site : structure.sites()) {
    const std::vector<Index> strides = open_strides(
        scop.evaluator().polynomial(site.access->offset), request.region, scop.evaluator());
    if (std::ranges::none_of(strides, [&](Index one) { return is_new_unit(request.fetches[one]); }))
      continue;
    // This overrules the plugin's guess, as for a Fortran array that was passed transposed.
    for (const Index one : strides)
      request.fetches[one].expected = was_always(request.fetches[one], 1) ? 1 : 0;
  }
}

bool decides_a_branch(const format::Region& region, Index parameter) {
  return std::ranges::any_of(region.blocks, [&](const format::Block& block) {
    return std::ranges::any_of(block.branches, [&](const format::Branch& branch) {
      return rests_on(region, branch.condition, {parameter});
    });
  });
}

/// The branches tell the test whether it may make a fetch that can trap. So they must not rest on a
/// value that it has yet to check.
void expect_nothing_of_late_conditions(format::nest::Request& request) {
  bool follows_trap = false;
  for (Index parameter = 0; parameter < request.fetches.size(); ++parameter) {
    Fetch& fetch = request.fetches[parameter];
    if (follows_trap && fetch.expected != 0 && decides_a_branch(request.region, parameter))
      fetch.expected = 0;
    follows_trap = follows_trap || !fetch.blocks.empty();
  }
}

}  // namespace

void assume_unit_strides(format::nest::Request& request, isl::ctx ctx) {
  if (std::ranges::any_of(request.fetches, is_new_unit)) expect_seen_units(request, ctx);
  expect_nothing_of_late_conditions(request);
  put_in_expected_values(request);
}

}  // namespace tbda::polyhedral::planner
