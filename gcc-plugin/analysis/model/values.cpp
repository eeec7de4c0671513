// A value is found by walking from its use to its definitions. The PHI node of a loop's header is
// solved by putting a placeholder for it and looking at what comes round: if that is the
// placeholder plus a step that the loop does not change, the value is `initial + step * iteration`.
// A counter in memory is solved in the same way, along the states of memory.
#include "gcc-plugin/analysis/model/values.h"

#include "gcc-plugin/analysis/access_paths.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

// Beyond these a value is data. Solving one PHI node can mean solving others anew.
constexpr int max_steps = 20000;
constexpr int max_nesting = 300;

bool is_linear(const Algebra& algebra, Value value) {
  return std::ranges::all_of(algebra.sum_of(value).factors, [&](const auto& summand) {
    return algebra[summand.first].op == Opcode::parameter;
  });
}

std::string any_name_of(tree name) {
  tree identifier = SSA_NAME_IDENTIFIER(name);
  const std::string text = identifier != NULL_TREE ? IDENTIFIER_POINTER(identifier) : "";
  return text.starts_with("iftmp.") ? "" : text.substr(0, text.find('.'));
}

}  // namespace

Value Values::data(tree type, int depth) {
  const Value value = algebra_.data(depth);
  return POINTER_TYPE_P(type) ? algebra_.as_pointer(value) : value;
}

Value Values::of(tree expression, gimple* user) {
  tree type = TREE_TYPE(expression);
  const int depth = extent_.depth(gimple_bb(user));
  if (!is_countable_type(type)) return data(type, depth);
  if (TREE_CODE(expression) == SSA_NAME) return seen_from({expression}, gimple_bb(user));
  if (TREE_CODE(expression) == ADDR_EXPR) {
    return address_of(TREE_OPERAND(expression, 0), user, false);
  }
  if (TREE_CODE(expression) == INTEGER_CST) {
    const std::int64_t bits = sext_hwi(TREE_INT_CST_LOW(expression), TYPE_PRECISION(type));
    return bits == INT64_MIN ? data(type, 0) : constant_of_type(bits, type);
  }
  if (!UNARY_CLASS_P(expression) && !BINARY_CLASS_P(expression)) return data(type, depth);
  std::vector<tree> operands{TREE_OPERAND(expression, 0)};
  if (BINARY_CLASS_P(expression)) operands.push_back(TREE_OPERAND(expression, 1));
  const std::optional<Value> value = operate(TREE_CODE(expression), type, operands, user);
  return value ? *value : data(type, depth);
}

Value Values::condition_of(edge jump) {
  return extent_.successors(jump->src).size() == 1 ? algebra_.constant(1) : test_for(jump);
}

Value Values::test_for(edge jump) {
  auto* test = safe_dyn_cast<gcond*>(last_statement(jump->src));
  std::optional<Value> truth;
  if (test != nullptr) {
    const std::array operands{gimple_cond_lhs(test), gimple_cond_rhs(test)};
    truth = operate(gimple_cond_code(test), boolean_type_node, operands, test);
  }
  if (!truth) return algebra_.data(extent_.depth(jump->src));
  return (jump->flags & EDGE_TRUE_VALUE) != 0 ? *truth : algebra_.negation(*truth);
}

std::optional<Value> Values::row_address(Value base) const {
  const auto found = row_addresses_.find(base);
  return found != row_addresses_.end() ? std::optional(found->second) : std::nullopt;
}

Value Values::seen_from(const Variable& variable, basic_block user) {
  basic_block home = gimple_bb(SSA_NAME_DEF_STMT(variable.name));
  Value value = none;
  if (const auto found = known_.find(variable.key()); found != known_.end()) {
    value = found->second;
  } else if (++steps_ > max_steps || nesting_ > max_nesting) {
    value = data(variable.type(), extent_.depth(home));
  } else {
    ++nesting_;
    value = known_[variable.key()] = defined(variable);
    learned_.push_back(variable.key());
    --nesting_;
  }
  for (Index loop = extent_.loop_of(home); !extent_.encloses(loop, user);
       loop = extent_.parent(loop)) {
    const int depth = extent_.depth(loop) - 1;
    if (algebra_.depth_of(value) <= depth) continue;
    value = after_loop(value, loop);
  }
  return value;
}

/// Each use of a count that data decides must see the same atom.
Value Values::after_loop(Value value, Index loop) {
  for (const auto& [within, left, after] : final_values_) {
    if (within == value && left == loop) return after;
  }
  const Value after = algebra_.after_loop(value, extent_.depth(loop) - 1, last_iteration(loop));
  if (algebra_.has_data(after)) final_values_.emplace_back(value, loop, after);
  return after;
}

Value Values::defined(const Variable& variable) {
  gimple* definition = SSA_NAME_DEF_STMT(variable.name);
  basic_block home = gimple_bb(definition);
  if (tree plain =
          terms_ != nullptr && !variable.cell ? terms_->stand_in(variable.name) : nullptr) {
    return of(plain, definition);
  }
  if (is_a<gphi*>(definition) && extent_.contains(home)) {
    return extent_.is_header(home) ? recurrence(variable) : merged(variable);
  }
  if (variable.cell) return stored(variable);
  if (terms_ != nullptr && !extent_.contains(home) && terms_->is_parameter(variable.name)) {
    return opaque(variable);
  }

  const Value value = assigned(variable.name);
  // A user knows the variable, not the formula that once gave it its value.
  const bool is_named = terms_ == nullptr && !register_variable(variable.name).empty();
  const bool is_in_body = terms_ != nullptr && extent_.contains(home);
  if (extent_.depth(home) == 0 && !is_in_body && !is_linear(algebra_, value) &&
      (algebra_.has_data(value) || is_named)) {
    if (!row_address(algebra_.base_of(value))) return opaque(variable);
  }
  parameters_.suggest_name(value, any_name_of(variable.name));
  return value;
}

Value Values::opaque(const Variable& variable) {
  const int depth = extent_.depth(gimple_bb(SSA_NAME_DEF_STMT(variable.name)));
  if (depth > 0 || variable.cell || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(variable.name)) {
    const Value value = data(variable.type(), depth);
    if (!variable.cell) provenances_[value].source = variable.name;
    return value;
  }
  const bool is_pointer = POINTER_TYPE_P(variable.type());
  return parameters_.add({variable.name}, variable.name,
                         is_pointer ? root_variable(variable.name) : any_name_of(variable.name));
}

Value Values::assigned(tree name) {
  gimple* definition = SSA_NAME_DEF_STMT(name);
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)) return opaque({name});
  if (gimple_call_builtin_p(definition, BUILT_IN_EXPECT) ||
      gimple_call_builtin_p(definition, BUILT_IN_ASSUME_ALIGNED) ||
      gimple_call_internal_p(definition, IFN_BUILTIN_EXPECT) ||
      gimple_call_internal_p(definition, IFN_ANNOTATE)) {
    return of(gimple_call_arg(definition, 0), definition);
  }
  if (!is_gimple_assign(definition) || gimple_has_volatile_ops(definition)) return opaque({name});
  if (gimple_assign_load_p(definition)) return loaded(name, gimple_assign_rhs1(definition));
  if (gimple_assign_single_p(definition)) return of(gimple_assign_rhs1(definition), definition);

  const std::span<const tree> operands(gimple_ops(definition) + 1, gimple_num_ops(definition) - 1);
  const tree_code code = gimple_assign_rhs_code(definition);
  if (const auto value = operate(code, TREE_TYPE(name), operands, definition)) return *value;
  if (extent_.depth(gimple_bb(definition)) == 0) return opaque({name});

  // Whatever the operator does, its result stands still while its operands do.
  Parameters::Key key{TREE_TYPE(name), {code}};
  int depth = 0;
  for (tree operand : operands) {
    key.numbers.push_back(of(operand, definition));
    depth = std::max(depth, algebra_.depth_of(key.numbers.back()));
  }
  return depth == 0 ? parameters_.add(key, name, "") : data(TREE_TYPE(name), depth);
}

Value Values::loaded(tree name, tree place) {
  gimple* load = SSA_NAME_DEF_STMT(name);
  if (contains_bitfld_component_ref_p(place) || gimple_vuse(load) == NULL_TREE) {
    return opaque({name});
  }
  const Value address = address_of(place, load, false);
  const int depth = algebra_.depth_of(address);
  const bool is_inside = extent_.contains(gimple_bb(load));
  if (is_inside && stores_.may_change(place, depth == 0)) {
    const std::optional<Cell> cell = stores_.assigned_cell(place);
    if (!cell) return opaque({name});
    trusted_loads_.insert(load);
    return seen_from({gimple_vuse(load), cell, place}, gimple_bb(load));
  }

  tree type = TREE_TYPE(name);
  const Value base = algebra_.base_of(address);
  // A proof gains nothing from knowing that two fixed pointers are in one table.
  const bool is_row =
      POINTER_TYPE_P(type) && is_inside && base != none &&
      (depth > 0 || (terms_ == nullptr && !algebra_.constant_of(algebra_.subtract(address, base))));
  Value value = none;
  if (!is_row && depth == 0) {
    value = invariant_load(name, place, address, gimple_vuse(load));
  } else if (is_row || depth < extent_.depth(gimple_bb(load))) {
    const auto [found, is_new] = loads_.try_emplace({address, is_row ? NULL_TREE : type});
    if (is_new) found->second = data(type, depth);
    value = found->second;
    if (is_row) row_addresses_[value] = address;
    if (terms_ != nullptr && is_new) provenances_[value] = {place, {address}};
  } else {
    value = opaque({name});
    if (algebra_[value].op == Opcode::data) provenances_[value] = {place, {address}};
    return value;
  }
  if (is_inside) trusted_loads_.insert(load);
  return value;
}

/// `name` is null if no statement loads the value.
Value Values::invariant_load(tree name, tree place, Value address, tree state) {
  if (tree other = terms_ != nullptr ? terms_->implied_by_shape(place) : NULL_TREE) {
    if (TREE_CODE(other) == INTEGER_CST) return algebra_.constant(tree_to_shwi(other));
    const Value lower =
        invariant_load(NULL_TREE, other, address_of(other, SSA_NAME_DEF_STMT(state), false), state);
    return algebra_.subtract(algebra_.constant(0), lower);
  }
  tree type = TREE_TYPE(place);
  poly_int64 offset = 0;
  tree base = get_addr_base_and_unit_offset(place, &offset);
  const bool is_outside =
      name != NULL_TREE && !extent_.contains(gimple_bb(SSA_NAME_DEF_STMT(name)));
  // A test in the source can name what a reference stands for.
  const bool is_referent = terms_ != nullptr && name == NULL_TREE && TREE_CODE(place) == MEM_REF &&
                           integer_zerop(TREE_OPERAND(place, 1)) &&
                           TREE_CODE(TREE_OPERAND(place, 0)) == SSA_NAME &&
                           SSA_NAME_IS_DEFAULT_DEF(TREE_OPERAND(place, 0)) &&
                           TREE_CODE(TREE_TYPE(TREE_OPERAND(place, 0))) == REFERENCE_TYPE;
  const bool can_hoist =
      is_referent || (base != NULL_TREE && DECL_P(base) && !tree_could_trap_p(place));
  tree source = can_hoist && !is_outside ? place : name;
  if (source == NULL_TREE) return data(type, 0);
  tree earliest = stores_.earliest_state(place, state);
  const Parameters::Key key{
      earliest, {address, TYPE_PRECISION(type), TYPE_UNSIGNED(type), POINTER_TYPE_P(type)}};
  const Value value = parameters_.add(key, source, describe_place(place));
  if (terms_ != nullptr && earliest == stores_.earliest_state(place, terms_->memory_at_entry())) {
    provenances_[value] = {place, {address}};
  }
  return value;
}

std::optional<Value> Values::content(tree place, gimple* user) {
  const Value address = address_of(place, user, false);
  if (gimple_vuse(user) == NULL_TREE || algebra_.depth_of(address) > 0) return std::nullopt;
  if (!stores_.may_change(place, true)) {
    const Value value = invariant_load(NULL_TREE, place, address, gimple_vuse(user));
    return algebra_.has_data(value) ? std::nullopt : std::optional(value);
  }
  const std::optional<Cell> cell = stores_.assigned_cell(place);
  if (!cell) return data(TREE_TYPE(place), depth_of(user));
  return seen_from({gimple_vuse(user), cell, place}, gimple_bb(user));
}

Values::Provenance Values::provenance(Value atom) const {
  if (const auto found = provenances_.find(atom); found != provenances_.end()) return found->second;
  return {algebra_[atom].op == Opcode::parameter ? parameters_.source(atom) : NULL_TREE};
}

Value Values::stored(const Variable& variable) {
  gimple* definition = SSA_NAME_DEF_STMT(variable.name);
  basic_block home = gimple_bb(definition);
  tree value = stores_.value_assigned(definition, *variable.cell);
  if (value != NULL_TREE &&
      (extent_.contains(home) || TREE_CODE(value) == INTEGER_CST || terms_ != nullptr)) {
    return convert(of(value, definition), TREE_TYPE(value), variable.type(), extent_.depth(home));
  }
  if (extent_.contains(home)) {
    return seen_from({gimple_vuse(definition), variable.cell, variable.place}, home);
  }
  const Value address = address_of(variable.place, definition, false);
  return invariant_load(NULL_TREE, variable.place, address, variable.name);
}

/// What a PHI node gets along one edge.
Value Values::argument(const Variable& variable, edge jump) {
  auto* phi = as_a<gphi*>(SSA_NAME_DEF_STMT(variable.name));
  tree incoming = PHI_ARG_DEF_FROM_EDGE(phi, jump);
  if (!variable.cell && TREE_CODE(incoming) != SSA_NAME) return of(incoming, phi);
  const bool enters_loop = extent_.depth(jump->dest) > extent_.depth(jump->src);
  return seen_from({incoming, variable.cell, variable.place}, enters_loop ? jump->src : jump->dest);
}

Value Values::recurrence(const Variable& variable) {
  basic_block header = gimple_bb(SSA_NAME_DEF_STMT(variable.name));
  class loop* natural = extent_.natural(extent_.loop_of(header));
  const int depth = extent_.depth(header);
  tree type = variable.type();

  const std::size_t known_before = learned_.size();
  const std::size_t final_before = final_values_.size();
  const Value placeholder = known_[variable.key()] = data(type, depth);
  const Value next = unwrapped(argument(variable, loop_latch_edge(natural)), type);
  for (; learned_.size() > known_before; learned_.pop_back()) known_.erase(learned_.back());
  known_.erase(variable.key());
  final_values_.resize(final_before);

  const Value step = algebra_.subtract(next, placeholder);
  const bool is_regular = algebra_.depth_of(step) < depth;
  if (algebra_.has_pointer(step) || (!is_regular && !POINTER_TYPE_P(type))) {
    return data(type, depth);
  }
  const Value initial = argument(variable, loop_preheader_edge(natural));
  if (algebra_.constant_of(step) == 0) return initial;
  const Value way =
      is_regular
          ? algebra_.multiply(step, algebra_.make(Opcode::iteration, depth - 1))
          : algebra_.multiply(algebra_.constant(algebra_.divisor_of(step)), algebra_.data(depth));
  return wrapped(algebra_.add(unwrapped(initial, type), way), type);
}

Value Values::merged(const Variable& variable) {
  basic_block block = gimple_bb(SSA_NAME_DEF_STMT(variable.name));
  std::vector<Value> values;  // by edge
  for (edge jump : *block->preds) {
    if (extent_.contains(jump->src)) values.push_back(argument(variable, jump));
  }
  if (std::ranges::count(values, values[0]) == std::ssize(values)) return values[0];

  std::int64_t divisor = 0;
  for (const Value value : values) {
    const Value difference = algebra_.subtract(value, values[0]);
    if (algebra_.has_pointer(difference)) return opaque(variable);
    divisor = std::gcd(divisor, algebra_.divisor_of(difference));
  }
  const Value base = algebra_.base_of(values[0]);
  const Value origin = base != none ? base : algebra_.constant(0);

  basic_block fork = get_immediate_dominator(CDI_DOMINATORS, block);
  edge if_true = nullptr;
  edge if_false = nullptr;
  if (values.size() == 2 && EDGE_COUNT(block->preds) == 2 &&
      extent_.loop_of(fork) == extent_.loop_of(block) &&
      safe_dyn_cast<gcond*>(last_statement(fork)) != nullptr &&
      extract_true_false_controlled_edges(fork, block, &if_true, &if_false)) {
    edge taken = EDGE_SUCC(fork, (EDGE_SUCC(fork, 0)->flags & EDGE_TRUE_VALUE) != 0 ? 0 : 1);
    const Value choice =
        algebra_.make(Opcode::select, 0,
                      {condition_of(taken), algebra_.subtract(values[if_true->dest_idx], origin),
                       algebra_.subtract(values[if_false->dest_idx], origin)});
    if (!algebra_.has_data(choice)) return algebra_.add(origin, choice);
  }
  if (base == none) return opaque(variable);
  return algebra_.add(values[0], algebra_.data(extent_.depth(block)), divisor);
}

Value Values::last_iteration(Index loop) {
  class loop* natural = extent_.natural(loop);
  const int depth = extent_.depth(loop) - 1;
  edge exit = extent_.only_exit(loop);
  if (exit != nullptr && extent_.loop_of(exit->src) == loop &&
      dominated_by_p(CDI_DOMINATORS, natural->latch, exit->src)) {
    const Value stays = algebra_.negation(condition_of(exit));
    if (!algebra_.has_data(stays)) return algebra_.make(Opcode::first_failure, depth, {stays});
  }
  return algebra_.data(depth);
}

}  // namespace tbda::plugin
