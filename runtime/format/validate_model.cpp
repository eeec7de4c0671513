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
  const Index first = region.blocks[0].loop;
  require(first == none || first < function.loops.size(), "region");
  const Index outside = first != none ? function.loops[first].parent : none;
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

void validate_origin(const Function& function, const Region& model, const Origin& origin) {
  using Kind = Origin::Kind;
  const bool has_address =
      origin.kind == Kind::member || origin.kind == Kind::load || origin.kind == Kind::element;
  const std::size_t operands = origin.kind == Kind::distance ? 2 : has_address ? 1 : 0;
  require(origin.atom < model.expressions.size() && origin.operands.size() == operands &&
              all_below(origin.operands, origin.atom) &&
              (origin.node == none || origin.node < function.openmp.pointers.nodes) &&
              (origin.kind != Kind::global ||
               origin.number < std::ssize(function.openmp.moved_locals)) &&
              (origin.kind != Kind::load || model.expressions[origin.atom].op == Opcode::parameter),
          "origin");
}

void validate_links(const Function& function, const Region& model, const Links& links) {
  const std::size_t expressions = model.expressions.size();
  for (const Origin& origin : links.origins) validate_origin(function, model, origin);
  for (const Base& base : links.bases) {
    require(base.atom < expressions && base.array < model.arrays.size() &&
                base.row.size() == model.arrays[base.array].row_levels &&
                all_below(base.row, expressions),
            "base");
  }
  for (const ModelledCall& call : links.calls) {
    require(call.call < function.calls.size() && call.block < model.blocks.size() &&
                call.position <= model.blocks[call.block].accesses.size(),
            "call");
    for (const Actual& argument : call.arguments)
      require(argument.value == none || argument.value < expressions, "argument");
    for (const KnownCell& cell : call.cells)
      require(all_below({cell.address, cell.value}, expressions), "cell");
  }
  for (const Barrier& barrier : links.barriers)
    require(barrier.block < model.blocks.size() &&
                (barrier.condition == none || barrier.condition < expressions),
            "barrier");
  for (const Bound& bound : links.bounds)
    require(bound.block < model.blocks.size() && bound.expression < expressions, "bound");
  for (const Fill& fill : links.fills)
    require(fill.block < model.blocks.size() && all_below({fill.address, fill.size}, expressions),
            "fill");
  require(all_below(links.escapes, expressions), "escape");
}

void validate_summary(const Function& function) {
  const Summary& summary = function.openmp.summary;
  if (summary.model.blocks.empty()) return;
  std::set<Index> seen;
  require(summary.model.blocks[0].loop == none && !summary.returns.empty() &&
              all_below(summary.returns, summary.model.blocks.size()) &&
              (summary.result == none || summary.result < summary.model.expressions.size()),
          "summary");
  validate_region(function, summary.model, seen);
  validate_links(function, summary.model, summary.links);
}

void validate_pointers(const Function& function) {
  const Pointers& pointers = function.openmp.pointers;
  const auto is_node = [&](Index node) { return node == none || node < pointers.nodes; };
  constexpr Index max_nodes = 1 << 24;
  require(pointers.nodes < max_nodes && is_node(pointers.result) &&
              std::ranges::all_of(pointers.parameters, is_node) &&
              std::ranges::all_of(pointers.references, is_node) &&
              std::ranges::all_of(pointers.reallocated, is_node) &&
              (pointers.references.size() == function.references.size() ||
               function.openmp.symbols.empty()),
          "pointers");
  for (const PointerFlow& flow : pointers.flows) {
    require(flow.to < pointers.nodes && flow.size >= 0 &&
                flow.from < (flow.kind == PointerFlow::Kind::address ? pointers.objects.size()
                                                                     : pointers.nodes),
            "flow");
  }
  for (const PointerCall& call : pointers.calls)
    require(is_node(call.result) && is_node(call.target) &&
                std::ranges::all_of(call.arguments, is_node),
            "call");
}

void validate_openmp(const Function& function, Index loop) {
  const OpenMpLoop& facts = function.loops[loop].openmp;
  if (!facts.no_directive.empty()) return;
  const Region& model = facts.model;
  std::set<Index> seen;
  require(!model.blocks.empty() && model.blocks[0].loop == loop && !function.openmp.symbols.empty(),
          "region");
  validate_region(function, model, seen);
  validate_links(function, model, facts.links);
  const LoopHeader& header = facts.header;
  const auto is_variable = [&](Index index) {
    return index == none || index < facts.variables.size();
  };
  const auto is_type = [](const IntegerType& type) { return type.bits >= 1 && type.bits <= 64; };
  require(is_variable(header.counter) && is_type(header.type) && is_type(header.compared_as) &&
              all_below({header.first, header.limit, header.step}, model.expressions.size()),
          "header");
  for (const Block& block : model.blocks) require(block.loop != none, "block");
  for (const Parameter& parameter : model.parameters) {
    require(all_below(parameter.loads, function.references.size()), "parameter");
  }
  require(facts.arrays.size() == model.arrays.size(), "array");
  for (const LoopArray& array : facts.arrays) {
    const Sighting sighting = array.handle.sighting.value_or(Sighting());
    require(is_variable(array.variable) && all_below(sighting.calls, function.calls.size()) &&
                all_below(sighting.releases, function.references.size()) &&
                array.handle.element_size <= INT64_MAX,
            "array");
  }
  for (const LoopVariable& variable : facts.variables) {
    require((variable.use != Use::updated || variable.update) && is_variable(variable.extremum),
            "variable");
  }
}

}  // namespace

void validate_model(const Function& function) {
  std::set<Index> loops;
  for (const Region& region : function.model.regions) {
    require(!region.blocks.empty() && region.blocks[0].loop != none, "region");
    validate_region(function, region, loops);
    for (const GccPair& pair : region.gcc_pairs) {
      require(pair.first <= pair.second && pair.second < function.references.size() &&
                  loops.contains(pair.loop),
              "pair of references");
    }
  }
  for (const AtomicUpdate& update : function.openmp.updates)
    require(update.reference < function.references.size(), "update");
  validate_pointers(function);
  validate_summary(function);
  for (Index loop = 0; loop < function.loops.size(); ++loop) validate_openmp(function, loop);
  for (const Obstacle& obstacle : function.model.obstacles) {
    require(obstacle.loop < function.loops.size() && obstacle.location.file < function.files.size(),
            "obstacle");
  }
}

}  // namespace tbda::format
