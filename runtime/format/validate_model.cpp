#include <algorithm>
#include <set>

#include "runtime/format/validate.h"

namespace tbda::format {
namespace {

bool is_well_formed(const Expression& expression, const Region& region) {
  const std::size_t operands = expression.operands.size();
  const auto is_in = [&](std::int64_t low, std::int64_t high) {
    return expression.value >= low && expression.value <= high;
  };
  switch (expression.op) {
    case Opcode::sum:
      return expression.factors.size() == operands;
    case Opcode::parameter:
      return operands == 0 && is_in(0, std::ssize(region.parameters) - 1);
    case Opcode::iteration:
      return operands == 0 && is_in(0, max_region_depth - 1);
    case Opcode::data:
      return operands <= 1 && is_in(0, max_region_depth);
    case Opcode::product:
    case Opcode::minimum:
    case Opcode::maximum:
      return operands == 2;
    case Opcode::floor_quotient:
    case Opcode::quotient:
      return operands == 1 && expression.value > 0;
    case Opcode::wrap_signed:
    case Opcode::wrap_unsigned:
      return operands == 1 && is_in(1, 64);
    case Opcode::is_not_negative:
    case Opcode::is_zero:
      return operands == 1;
    case Opcode::select:
      return operands == 3;
    case Opcode::first_failure:
      return operands == 1 && is_in(0, max_region_depth - 1);
  }
  return false;
}

bool all_below(const std::vector<Index>& indices, std::size_t limit) {
  return std::ranges::all_of(indices, [&](Index index) { return index < limit; });
}

void validate_values(const Region& region) {
  for (const Parameter& parameter : region.parameters) {
    require(parameter.bits >= 1 && parameter.bits <= 64, "parameter");
  }
  for (Index index = 0; const Expression& expression : region.expressions) {
    require(is_well_formed(expression, region) && all_below(expression.operands, index++),
            "expression");
  }
  for (const Array& array : region.arrays) {
    require((array.base == none || array.base < region.parameters.size()) &&
                array.row_levels <= region.expressions.size() &&
                all_below(array.overlaps, region.arrays.size()),
            "array");
  }
}

void validate_block(const Function& function, const Region& region, Index index) {
  const Block& block = region.blocks[index];
  const std::size_t expressions = region.expressions.size();
  require(block.branches.empty() == (index == 0) && all_below(block.inputs, index) &&
              (block.twin == none ||
               (block.twin < index && region.blocks[block.twin].loop == block.loop)),
          "block");
  for (const Branch& branch : block.branches) {
    require(branch.from < index && branch.condition < expressions, "branch");
  }
  for (const Access& access : block.accesses) {
    require((access.reference == none || access.reference < function.references.size()) &&
                access.array < region.arrays.size() &&
                access.row.size() == region.arrays[access.array].row_levels &&
                all_below(access.row, expressions) && access.offset < expressions &&
                access.size < expressions,
            "access");
  }
}

/// `seen` holds the loops of the function's earlier regions.
void validate_nesting(const Function& function, const Region& region, std::set<Index>& seen) {
  require(!region.blocks.empty() && region.blocks[0].loop < function.loops.size(), "region");
  const Index outside = function.loops[region.blocks[0].loop].parent;
  std::vector<Index> open;
  for (const Block& block : region.blocks) {
    require(block.loop == none || block.loop < function.loops.size(), "block");
    const bool opens = block.loop != none && seen.insert(block.loop).second;
    Index around = opens ? function.loops[block.loop].parent : block.loop;
    if (opens && around == outside) around = none;
    while (!open.empty() && open.back() != around) open.pop_back();
    require(around == none || !open.empty(), "nest of loops");
    if (opens) open.push_back(block.loop);
    require(std::ssize(open) <= max_region_depth, "nest of loops");
  }
}

void validate_region(const Function& function, const Region& region, std::set<Index>& seen) {
  validate_values(region);
  validate_nesting(function, region, seen);
  for (Index block = 0; block < region.blocks.size(); ++block) {
    validate_block(function, region, block);
  }
}

void validate_openmp(const Function& function, Index loop) {
  const OpenMpLoop& facts = function.loops[loop].openmp;
  if (!facts.no_directive.empty()) return;
  const Region& model = facts.model;
  std::set<Index> seen;
  validate_region(function, model, seen);
  const LoopHeader& header = facts.header;
  const auto is_variable = [&](Index index) {
    return index == none || index < facts.variables.size();
  };
  const auto is_type = [](const IntegerType& type) { return type.bits >= 1 && type.bits <= 64; };
  require(model.blocks[0].loop == loop && is_variable(header.counter) && is_type(header.type) &&
              is_type(header.compared_as) &&
              all_below({header.first, header.limit, header.step}, model.expressions.size()),
          "header");
  for (const Block& block : model.blocks) require(block.loop != none, "block");
  for (const Parameter& parameter : model.parameters) {
    require(all_below(parameter.loads, function.references.size()), "parameter");
  }
  require(facts.arrays.size() == model.arrays.size(), "array");
  for (const LoopArray& array : facts.arrays) require(is_variable(array.variable), "array");
  for (const LoopVariable& variable : facts.variables) {
    require(variable.use != Use::updated || variable.update, "variable");
  }
}

}  // namespace

void validate_model(const Function& function) {
  std::set<Index> loops;
  for (const Region& region : function.model.regions) {
    validate_region(function, region, loops);
    for (const GccPair& pair : region.gcc_pairs) {
      require(pair.first <= pair.second && pair.second < function.references.size() &&
                  loops.contains(pair.loop),
              "pair of references");
    }
  }
  for (Index loop = 0; loop < function.loops.size(); ++loop) validate_openmp(function, loop);
  for (const Obstacle& obstacle : function.model.obstacles) {
    require(obstacle.loop < function.loops.size() && obstacle.location.file < function.files.size(),
            "obstacle");
  }
}

}  // namespace tbda::format
