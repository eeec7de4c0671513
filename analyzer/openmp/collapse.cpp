#include "analyzer/openmp/collapse.h"

#include <algorithm>
#include <cmath>

namespace tbda::openmp {
namespace {

using format::Index;
using format::none;
using format::Opcode;

bool can_collapse(const format::OpenMpLoop& loop) {
  const format::LoopHeader& header = loop.header;
  return loop.no_directive.empty() && loop.text.new_header.lines.empty() && !header.name.empty() &&
         !header.is_pointer && header.type.bits >= 32 && header.doubt.empty() &&
         header.relation != format::Relation::unequal && constant_of(loop, header.step);
}

/// GCC looks for the other counters in a header before it folds that.
bool names_counter_of(const format::OpenMpLoop& loop, const format::OpenMpLoop& other) {
  return std::ranges::count(loop.text.header_names, other.header.name) > 0;
}

std::string base_source(const format::Region& model, Index array) {
  const Index base = model.arrays[array].base;
  return base != none ? model.parameters[base].source : "";
}

}  // namespace

int collapsible_loops(const format::Function& function, Index loop) {
  const auto note = [&](Index at) -> const format::OpenMpLoop& {
    return function.loops[at].openmp;
  };
  if (!can_collapse(note(loop))) return 1;
  for (Index inner = loop + 1;; ++inner) {
    bool joins = inner < function.loops.size() && function.loops[inner].parent == inner - 1 &&
                 note(inner).text.is_whole_body && can_collapse(note(inner));
    for (Index outer = loop; joins && outer < inner; ++outer) {
      joins = !names_counter_of(note(inner), note(outer)) &&
              !names_counter_of(note(outer), note(inner));
    }
    if (!joins) return static_cast<int>(inner - loop);
  }
}

Nest::Nest(const format::OpenMpLoop& outer, polyhedral::Proof& proof, const Words& clauses)
    : outer_(outer), proof_(proof), clauses_(clauses), always_iterates_(proof.always_iterates) {
  // The last outer iteration is shared among threads, and may have no inner one.
  const auto needs_whole_iterations = [](const std::string& clause) {
    return clause.starts_with("lastprivate(") || clause.starts_with("linear(");
  };
  if (std::ranges::any_of(clauses, needs_whole_iterations))
    throw Declined("`collapse` would change what it leaves in a variable");
  count(outer);
}

void Nest::drop_tested_overlaps(format::OpenMpLoop& inner) const {
  std::multiset<std::string> bases;
  for (Index array = 0; array < outer_.model.arrays.size(); ++array)
    bases.insert(base_source(outer_.model, array));
  bases.erase("");
  for (Index array = 0; array < inner.model.arrays.size(); ++array) {
    const std::string own = base_source(inner.model, array);
    std::erase_if(inner.model.arrays[array].overlaps, [&](Index other) {
      const std::string others = base_source(inner.model, other);
      return own != others && bases.count(own) == 1 && bases.count(others) == 1;
    });
  }
}

void Nest::add(const format::OpenMpLoop& inner, const polyhedral::Proof& own,
               const Words& clauses) {
  const auto outer_items = items_in(clauses_);
  const auto is_served = [&](const auto& item) {
    return outer_items.contains(item) ||
           (item.first == "private(" && outer_items.contains({"firstprivate(", item.second}));
  };
  const auto copies_counter_in = [&](const auto& item) {
    return item.first != "private(" && inner.header.counter != none &&
           item.second == inner.variables[inner.header.counter].item;
  };
  if (!std::ranges::all_of(items_in(clauses), is_served) ||
      std::ranges::any_of(outer_items, copies_counter_in))
    throw Declined("the loop within it needs other clauses");
  if (!is_known_ahead(inner.model, inner.header.first) ||
      !is_known_ahead(inner.model, inner.header.limit))
    throw Declined("the loop within it cannot be counted ahead of it");
  for (const polyhedral::Condition& condition : own.conditions) {
    if (!is_known_ahead(condition.test))
      throw Declined("the test of the loop within it cannot be made ahead of it");
    proof_.conditions.push_back(condition);
  }
  // Where a test fails, the body may change a bound that even one thread would not read again.
  for (Index array = 0; array < inner.arrays.size(); ++array) {
    if (!inner.arrays[array].is_in_header || inner.model.arrays[array].overlaps.empty()) continue;
    for (polyhedral::Condition& condition : proof_.conditions)
      condition.kind = std::max(condition.kind, polyhedral::Condition::Kind::clauses);
  }
  always_iterates_ &= own.always_iterates;
  count(inner);
}

void Nest::count(const format::OpenMpLoop& loop) {
  const auto first = constant_of(loop, loop.header.first);
  const auto limit = constant_of(loop, loop.header.limit);
  has_wide_counter_ |= loop.header.type.bits == 64;
  count_ *= first && limit ? std::abs(static_cast<double>(*limit) - static_cast<double>(*first)) + 1
                           : HUGE_VAL;
}

/// The outer loop's parameters stay the same throughout it.
bool Nest::is_known_ahead(const std::string& source) const {
  return !source.empty() &&
         std::ranges::any_of(outer_.model.parameters, [&](const format::Parameter& parameter) {
           return parameter.source == source &&
                  (!parameter.may_trap() || (always_iterates_ && !parameter.loads.empty()));
         });
}

bool Nest::is_known_ahead(const polyhedral::Formula& formula) const {
  if (formula.op == polyhedral::Formula::Op::source) return is_known_ahead(formula.text);
  return std::ranges::all_of(formula.operands,
                             [&](const polyhedral::Formula& part) { return is_known_ahead(part); });
}

bool Nest::is_known_ahead(const format::Region& model, Index expression) const {
  const format::Expression& node = model.expressions[expression];
  if (node.op == Opcode::parameter) return is_known_ahead(model.parameters[node.value].source);
  return node.op != Opcode::data && node.op != Opcode::iteration &&
         node.op != Opcode::first_failure && std::ranges::all_of(node.operands, [&](Index operand) {
           return is_known_ahead(model, operand);
         });
}

}  // namespace tbda::openmp
