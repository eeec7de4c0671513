// To the loop's model a bound that is read from memory is data, and the inner loop may touch
// anything:
//
//   n = count[i];
//   for (k = 0; k < n; k++) t[k] = ...;
//   for (k = 0; k < n; k++) to[first[i] + k] = t[k];
//
// With parameters for `count[i]` and `first[i]`, one iteration is affine. That shows that it reads
// of `t` only what it has written, and gives the stretch of `to` that an inspector must look at.
#include "polyhedral/proof/one_iteration.h"

#include <algorithm>

#include "polyhedral/proof/arrays.h"
#include "polyhedral/proof/proof.h"

namespace tbda::polyhedral {
namespace {

using format::Opcode;

void freeze(Index index, const format::Links& links, format::Region& region,
            std::set<Index>& visited) {
  if (!visited.insert(index).second) return;
  format::Expression& expression = region.expressions[index];
  if (expression.op != Opcode::data) {
    for (const Index operand : expression.operands) freeze(operand, links, region, visited);
    return;
  }
  if (expression.value > 1 || !expression.operands.empty()) return;
  expression = {Opcode::parameter, std::ssize(region.parameters)};
  format::Parameter& parameter =
      region.parameters.emplace_back(format::Parameter{"data" + std::to_string(index)});
  const auto lookup = std::ranges::find(links.lookups, index, &format::Lookup::atom);
  if (lookup == links.lookups.end()) return;
  parameter.bits = 8 * lookup->bytes;
  parameter.is_unsigned = lookup->is_unsigned;
  parameter.source = variable_for_lookup(lookup - links.lookups.begin());
}

/// Its last parameter is the number of an iteration.
format::Region with_frozen_data(const Structure& whole, const format::Links& links) {
  format::Region region = whole.region();
  for (const format::Fill& fill : links.fills) {
    const std::vector<Index> sites = sites_of(whole, fill.array);
    const auto write =
        std::ranges::find_if(sites, [&](Index at) { return whole.sites()[at].is_write(); });
    if (write == sites.end()) continue;
    std::vector<format::Access>& accesses = region.blocks[fill.block].accesses;
    accesses.insert(
        accesses.begin(),
        {whole.sites()[*write].access->reference, fill.array, {}, fill.address, fill.size});
  }
  std::set<Index> visited;
  for (const format::Block& block : region.blocks) {
    for (const format::Branch& branch : block.branches) {
      if (region.expressions[branch.condition].op != Opcode::data)
        freeze(branch.condition, links, region, visited);
    }
    for (const format::Access& access : block.accesses) {
      for (const Index part : {access.offset, access.size}) freeze(part, links, region, visited);
    }
  }
  constexpr int count_bits = 48;  // no inspection gets through more
  region.parameters.push_back(
      {"iteration", false, count_bits, true, std::string(inspected_iteration)});
  return region;
}

}  // namespace

std::string variable_for_lookup(Index lookup) { return "tbda_" + std::to_string(lookup + 1); }

OneIteration::OneIteration(const Scop& whole, const format::OpenMpLoop& loop)
    : region_(with_frozen_data(whole.structure(), loop.links)),
      first_data_(whole.structure().region().parameters.size()),
      number_(region_.parameters.size() - 1),
      structure_(whole.structure().function(), region_) {
  Doubts doubts;
  for (Index array = 0; array < region_.arrays.size(); ++array) doubts.arrays.insert(array);
  for (bool is_settled = false; !is_settled;) {
    scop_ = std::make_unique<Scop>(whole.evaluator().space().ctx(), structure_, doubts);
    is_settled = true;
    for (const Assumption& assumption : scop_->assumptions()) {
      if (std::ranges::count(whole.assumptions(), assumption.wrap, &Assumption::wrap) == 0 &&
          doubts.wraps.insert(assumption.wrap).second)
        is_settled = false;
    }
  }
}

isl::map OneIteration::in_any_iteration(const isl::map& relation) const {
  isl::set pairs = relation.wrap().intersect_params(scop_->symbols().type_ranges());
  for (Index parameter = first_data_; parameter <= number_; ++parameter)
    pairs = pairs.project_out_param(scop_->symbols().parameter(parameter));
  for (const Product& product : scop_->evaluator().products())
    pairs = pairs.project_out_param(product.parameter);
  return pairs.unwrap();
}

isl::set OneIteration::inspected_points() const {
  const isl::set& space = scop_->evaluator().space();
  const isl::pw_aff number = space.param_pw_aff_on_domain(scop_->symbols().parameter(number_));
  return dimension_of(space, 0).eq_set(number);
}

}  // namespace tbda::polyhedral
