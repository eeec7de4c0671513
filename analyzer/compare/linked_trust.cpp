#include "analyzer/compare/linked_trust.h"

#include "polyhedral/model/structure.h"

namespace tbda::analysis {
namespace {

bool is_same_cell(const format::Region& model, const format::Access& a, const format::Access& b) {
  const format::Expression& first = model.expressions[a.offset];
  const format::Expression& second = model.expressions[b.offset];
  if (a.array != b.array || a.row != b.row) return false;
  if (a.offset == b.offset) return true;
  const auto is_constant = [](const format::Expression& expression) {
    return expression.op == format::Opcode::sum && expression.operands.empty();
  };
  const auto covers = [&](const format::Expression& start, format::Index size, std::int64_t byte) {
    const format::Expression& bytes = model.expressions[size];
    return is_constant(bytes) && start.value <= byte &&
           std::uint64_t(byte) - std::uint64_t(start.value) < std::uint64_t(bytes.value);
  };
  return is_constant(first) && is_constant(second) &&
         (covers(first, a.size, second.value) || covers(second, b.size, first.value));
}

}  // namespace

void require_trusted_loads(const link::LinkedRegion& region, const LinkedRun& run) {
  using format::Index;
  const polyhedral::Structure structure(region.function, region.model());
  const std::vector<polyhedral::Site>& sites = structure.sites();
  std::map<Index, Index> by_reference;
  std::map<Index, std::vector<Index>> trusted;  // by array
  for (Index site = 0; site < sites.size(); ++site) {
    by_reference[sites[site].access->reference] = site;
    if (sites[site].is_read() && sites[site].access->is_trusted)
      trusted[sites[site].access->array].push_back(site);
  }
  // The trust in a callee's load goes on in each caller, as a read that no run makes.
  const auto check = [&](Index write, Index cell) {
    for (const Index load : trusted[sites[cell].access->array]) {
      if (!is_same_cell(region.model(), *sites[cell].access, *sites[load].access) ||
          !structure.betrays(write, load))
        continue;
      const std::string& name = region.model().arrays[sites[cell].access->array].name;
      throw link::Unmodelled("changes " + (name.empty() ? "memory" : name) +
                             " in a way that the model of its calls cannot follow");
    }
  };
  for (Index site = 0; site < sites.size(); ++site) {
    if (sites[site].is_write()) check(site, site);
  }
  for (const auto& [name, pairs] : run.edges) {
    if (name.kind == format::Dependence::flow && by_reference.contains(name.source) &&
        by_reference.contains(name.sink))
      check(by_reference.at(name.source), by_reference.at(name.sink));
  }
}

}  // namespace tbda::analysis
