#include "gcc-plugin/transform/schedule/nest.h"

#include "gcc-plugin/analysis/model/blocks.h"
#include "gcc-plugin/analysis/scalar_type.h"
#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/schedule/declined.h"
#include "gcc-plugin/transform/schedule/fetches.h"

namespace tbda::plugin::schedule {
namespace {

/// Of the variables in an address, or in the part of one that is multiplied by `factor`.
void add_multipliers(tree value, std::int64_t factor, int depth,
                     std::vector<std::int64_t>& multipliers) {
  constexpr int deepest = 12;
  constexpr std::int64_t greatest = std::int64_t{1} << 40;
  const auto add = [&](tree part, tree times = integer_one_node) {
    const std::int64_t number =
        TREE_CODE(times) == INTEGER_CST
            ? sext_hwi(TREE_INT_CST_LOW(times), TYPE_PRECISION(TREE_TYPE(times)))
            : 0;
    if (number != 0 && depth < deepest &&
        absu_hwi(number) <= static_cast<std::uint64_t>(greatest / factor))
      add_multipliers(part, factor * abs_hwi(number), depth + 1, multipliers);
  };
  if (TREE_CODE(value) == ARRAY_REF) add(TREE_OPERAND(value, 1), array_ref_element_size(value));
  if (handled_component_p(value) || TREE_CODE(value) == MEM_REF || TREE_CODE(value) == ADDR_EXPR)
    return add(TREE_OPERAND(value, 0));
  if (TREE_CODE(value) != SSA_NAME) return;
  gimple* definition = SSA_NAME_DEF_STMT(value);
  switch (is_gimple_assign(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK) {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case POINTER_PLUS_EXPR:
      add(gimple_assign_rhs2(definition));
      [[fallthrough]];
    CASE_CONVERT:
    case ADDR_EXPR:
      return add(gimple_assign_rhs1(definition));
    case MULT_EXPR:
      return add(gimple_assign_rhs1(definition), gimple_assign_rhs2(definition));
    default:
      if (!POINTER_TYPE_P(TREE_TYPE(value))) multipliers.push_back(factor);
  }
}

void require_affine_accesses(const Parts& parts, const format::Region& region) {
  for (const format::Block& block : region.blocks) {
    for (const format::Access& access : block.accesses) {
      if (!access.row.empty()) throw Declined{"it reaches an array through a pointer that changes"};
      if (parts.algebra.has_data(access.offset)) throw Declined{"a subscript is not affine"};
    }
  }
}

void describe_accesses(Parts& parts, Accesses& accesses, format::nest::Request& request) {
  const auto place = [&](basic_block member, Index block) { parts.blocks[member] = block; };
  format::Region& region = request.region;
  region.blocks = describe_blocks(parts.extent, parts.operations, parts.algebra, parts.values,
                                  accesses, {.place = place});
  for (format::Block& block : region.blocks) {
    for (const format::Branch& branch : block.branches) {
      if (!is_small(parts.algebra, branch.condition))
        throw Declined{"a condition is too intricate"};
    }
    // The new code lets a local array live through the whole nest.
    std::erase_if(block.accesses,
                  [](const format::Access& access) { return access.reference == none; });
    for (const format::Access& access : block.accesses) {
      if (!is_small(parts.algebra, access.offset)) throw Declined{"a subscript is too intricate"};
      parts.accesses[parts.operations.references[access.reference].statement] = access;
    }
  }
  region.arrays = accesses.arrays();
  for (const Reference& reference : parts.operations.references) {
    add_multipliers(reference.operand, 1, 0, request.multipliers.emplace_back());
    request.function.references.push_back({.place = {},
                                           .is_write = reference.is_write,
                                           .size = reference.fixed_size(),
                                           .variable = reference.variable,
                                           .type = scalar_type_in(TREE_TYPE(reference.operand))});
  }
}

void export_model(Parts& parts, Nest& nest) {
  format::nest::Request& request = nest.request;
  Fetches fetches(parts);
  Exporter exporter(parts.algebra, std::bind_front(&Parameters::note, &parts.parameters),
                    request.region);
  exporter.put_first([&](Value value) {
    return parts.algebra[value].op == Opcode::parameter ? fetches.of(value).fetch.values
                                                        : std::vector<Value>();
  });
  exporter.export_blocks();
  for (format::Array& array : request.region.arrays) {
    if (array.base != none)
      array.base = request.region.expressions[exporter.export_value(array.base)].value;
  }
  for (format::nest::Statement& statement : request.statements) {
    for (Index& value : statement.values) value = exporter.export_value(value);
  }
  for (const Value parameter : exporter.parameters()) {
    auto [fetch, recipe] = fetches.of(parameter);
    for (Index& value : fetch.values) value = exporter.expressions().at(value);
    request.fetches.push_back(std::move(fetch));
    nest.fetches.push_back(std::move(recipe));
  }
  request.doubts_later_iterations = fetches.are_in_doubt();

  // Only now is it known which loads the model relies on.
  for (format::Block& block : request.region.blocks) {
    for (format::Access& access : block.accesses)
      access.is_trusted =
          parts.values.trusts(parts.operations.references[access.reference].statement);
  }
}

/// `complete` may add to the nest while its request still holds `Value`s.
Nest build_nest(const LoopTree& loops, const Extent& extent, const Operations& operations,
                const std::function<void(Parts&, Nest&)>& complete) {
  Algebra algebra;
  Parameters parameters(extent, algebra);
  Values values(extent, operations, algebra, parameters);
  Accesses accesses(algebra, parameters, values);
  Parts parts{extent, operations, algebra, parameters, values};

  Nest nest;
  nest.entry = extent.entry();
  for (const Extent::Member& member : extent.members()) nest.blocks.push_back(member.block);
  for (const SourceLoop& loop : loops.loops())
    nest.request.function.loops.push_back({{}, loop.outside.loop, loop.form, {}});
  describe_accesses(parts, accesses, nest.request);
  complete(parts, nest);
  export_model(parts, nest);
  return nest;
}

}  // namespace

Nest take_apart(const LoopTree& loops, std::span<const Index> run) {
  const Extent extent = extent_of(loops, run);
  const Contents contents = inspect(extent);
  return build_nest(loops, extent, contents.operations, [&](Parts& parts, Nest& nest) {
    require_affine_accesses(parts, nest.request.region);
    nest.request.options.uses_threads = contents.suits_threads;
    nest.sets_errno = contents.sets_errno;
    form_statements(parts, nest);
    for (const auto& [fork, arms] : nest.arms) {
      for (basic_block arm : arms) {
        for (format::Branch& branch : nest.request.region.blocks[parts.blocks.at(arm)].branches)
          branch.condition = parts.algebra.data(extent.depth(arm));
      }
    }
  });
}

Nest model_only(const LoopTree& loops, const Extent& extent, const Operations& operations) {
  return build_nest(loops, extent, operations, [](Parts&, Nest&) {});
}

}  // namespace tbda::plugin::schedule
