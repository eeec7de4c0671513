#include "gcc-plugin/analysis/library/call_model.h"

#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

const char* state_name(HiddenState state) {
  switch (state) {
    case HiddenState::io:
      return format::io_state;
    case HiddenState::random:
      return "rand()";
    case HiddenState::random48:
      return "drand48()";
    case HiddenState::fortran_random:
      return "random_number()";
    case HiddenState::tokens:
      return "strtok()";
    case HiddenState::clock:
      return format::clock_state;
  }
  gcc_unreachable();
}

}  // namespace

bool points_to_constant(tree pointer) {
  tree origin = copied_value(pointer);
  if (TREE_CODE(origin) != ADDR_EXPR) return integer_zerop(origin);
  tree base = get_base_address(TREE_OPERAND(origin, 0));
  return base != NULL_TREE && is_constant_object(base);
}

Size when(tree value, tree_code comparison, int constant) {
  return fold_build2(comparison, boolean_type_node, value,
                     build_int_cst(TREE_TYPE(value), constant));
}

Size unless_negative(tree value) { return when(value, GT_EXPR, 0) * value; }

Size measured(const char* hook, const std::vector<Size>& arguments) {
  std::vector<tree> values;
  values.reserve(arguments.size());
  for (const Size& argument : arguments) values.push_back(argument.value());
  // Pointers travel as words, which is the same to the ABI.
  tree function = declare_hook(hook, size_type_node, std::vector(values.size(), size_type_node));
  return build_call_expr_loc_array(UNKNOWN_LOCATION, function, values.size(), values.data());
}

Size string_size(tree string, Size limit) {
  return measured("__tbda_string_size", {string, limit});
}

tree advanced(tree pointer, Size bytes) { return fold_build_pointer_plus(pointer, bytes.value()); }

tree stored_at(tree address, tree type) {
  tree any_pointer = build_pointer_type_for_mode(type, ptr_mode, true);
  return build2(MEM_REF, type, fold_convert(any_pointer, address), build_int_cst(any_pointer, 0));
}

tree CallModel::operator[](unsigned index) {
  tree value = index < argument_count() ? gimple_call_arg(call_, index) : void_node;
  if (POINTER_TYPE_P(TREE_TYPE(value)) || INTEGRAL_TYPE_P(TREE_TYPE(value))) return value;
  is_as_declared_ = false;
  return size_zero_node;
}

tree CallModel::result() {
  then();
  tree type = gimple_call_return_type(call_);
  if (!POINTER_TYPE_P(type) && !INTEGRAL_TYPE_P(type)) {
    is_as_declared_ = false;
    return size_zero_node;
  }
  return named_result();
}

Size CallModel::result_is_number() {
  then();
  is_as_declared_ &= SCALAR_FLOAT_TYPE_P(gimple_call_return_type(call_));
  if (!is_as_declared_) return 0;
  return fold_build2(ORDERED_EXPR, boolean_type_node, named_result(), named_result());
}

tree CallModel::named_result() {
  if (gimple_call_lhs(call_) == NULL_TREE) {
    gimple_call_set_lhs(call_, make_ssa_name(gimple_call_return_type(call_)));
    update_stmt(call_);
  }
  return gimple_call_lhs(call_);
}

CallModel& CallModel::then() {
  is_after_ = true;
  return *this;
}

Reference& CallModel::touches(tree pointer, tree size, bool is_write) {
  const std::string variable = root_variable(pointer);
  return effects_.references.emplace_back(
      Reference{.statement = call_,
                .is_write = is_write,
                .address = pointer,
                .size = size,
                .variable = variable.empty() ? fallback_variable_ : variable,
                .is_after = is_after_});
}

CallModel& CallModel::reads(tree pointer, Size size) {
  if (!points_to_constant(pointer)) touches(pointer, size.value(), false);
  return *this;
}

CallModel& CallModel::writes(tree pointer, Size size) {
  if (!integer_zerop(copied_value(pointer))) touches(pointer, size.value(), true);
  return *this;
}

CallModel& CallModel::touches_if_any(tree pointer, Size size, bool is_write) {
  if (!points_to_constant(pointer) && !integer_zerop(size.value())) {
    touches(pointer, size.value(), is_write).may_be_absent = !tree_fits_uhwi_p(size.value());
  }
  return *this;
}

CallModel& CallModel::reads_if_any(tree pointer, Size size) {
  return touches_if_any(pointer, size, false);
}

CallModel& CallModel::writes_if_any(tree pointer, Size size) {
  return touches_if_any(pointer, size, true);
}

CallModel& CallModel::writes_unless_null(tree pointer, Size size) {
  return writes_if_any(pointer, when(copied_value(pointer), NE_EXPR, 0) * size);
}

CallModel& CallModel::writes_global(tree variable) {
  touches(build_fold_addr_expr(variable), DECL_SIZE_UNIT(variable), true).is_by_symbol = true;
  return *this;
}

CallModel& CallModel::touches_array(tree descriptor, bool is_write, Size condition) {
  if (integer_zerop(condition.value())) return *this;
  Reference& reference = touches((condition * descriptor).value(), NULL_TREE, is_write);
  reference.is_array = true;
  reference.variable = described_variable(copied_value(descriptor), call_);
  return *this;
}

CallModel& CallModel::touches_found(const char* hook, std::vector<Size> arguments, bool is_write) {
  arguments.insert(arguments.begin(), 0);  // for the reference's index
  tree finder = measured(hook, arguments).value();
  touches(fold_convert(ptr_type_node, finder), finder, is_write).finder = finder;
  return is_seen_if(1);
}

CallModel& CallModel::names_after(tree pointer) {
  fallback_variable_ = root_variable(pointer);
  return *this;
}

CallModel& CallModel::uses(HiddenState state, Size condition) {
  tree address = build_int_cst(ptr_type_node, sizeof(abi::Word) * static_cast<unsigned>(state));
  tree size = (condition * sizeof(abi::Word)).value();
  for (const bool is_write : {false, true}) {
    Reference& reference = touches(address, size, is_write);
    reference.variable = state_name(state);
    reference.is_hidden = true;
    reference.may_be_absent = !tree_fits_uhwi_p(size);
  }
  return *this;
}

CallModel& CallModel::releases(tree pointer) {
  touches(pointer, NULL_TREE, true).is_release = true;
  return *this;
}

CallModel& CallModel::announces(abi::Op op, std::vector<tree> operands) {
  effects_.afterwards.push_back(event(op, 0, std::move(operands)));
  return *this;
}

CallModel& CallModel::is_opaque() {
  is_opaque_ = true;
  return *this;
}

CallModel& CallModel::is_seen_if(Size condition) {
  tree& is_seen = effects_.is_seen;
  is_seen = (is_seen != NULL_TREE ? condition * is_seen : condition).value();
  return *this;
}

CallModel& CallModel::calls_back(tree function, Size condition) {
  effects_.callback = function;
  return is_seen_if(1 - condition);
}

Effects CallModel::effects() {
  if (!is_as_declared_) return {.is_complete = false};
  if (is_opaque_) effects_.is_seen = effects_.callback = NULL_TREE;
  effects_.is_complete = !is_opaque_ && effects_.is_seen == NULL_TREE;
  return std::move(effects_);
}

}  // namespace tbda::plugin
