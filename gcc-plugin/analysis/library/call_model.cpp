#include "gcc-plugin/analysis/library/call_model.h"

#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

/// Null, or the address of something that nothing can write.
bool points_to_constant(tree pointer) {
  tree origin = copied_value(pointer);
  if (TREE_CODE(origin) != ADDR_EXPR) return integer_zerop(origin);
  tree base = get_base_address(TREE_OPERAND(origin, 0));
  return base != NULL_TREE && is_constant_object(base);
}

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
  }
  gcc_unreachable();
}

}  // namespace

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

tree stored_at(tree address) {
  tree any_pointer = build_pointer_type_for_mode(ptr_type_node, ptr_mode, true);
  return build2(MEM_REF, ptr_type_node, fold_convert(any_pointer, address),
                build_int_cst(any_pointer, 0));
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
  if (gimple_call_lhs(call_) == NULL_TREE) {
    gimple_call_set_lhs(call_, make_ssa_name(type));
    update_stmt(call_);
  }
  return gimple_call_lhs(call_);
}

CallModel& CallModel::then() {
  is_after_ = true;
  return *this;
}

Reference& CallModel::touches(tree pointer, tree size, bool is_write) {
  return effects_.references.emplace_back(Reference{.statement = call_,
                                                    .is_write = is_write,
                                                    .address = pointer,
                                                    .size = size,
                                                    .variable = root_variable(pointer),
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

CallModel& CallModel::touches_array(tree descriptor, bool is_write, Size condition) {
  Reference& reference = touches((condition * descriptor).value(), NULL_TREE, is_write);
  reference.is_array = true;
  reference.variable = described_variable(copied_value(descriptor), call_);
  return *this;
}

CallModel& CallModel::updates_hidden(tree address, const char* name) {
  for (const bool is_write : {false, true}) {
    Reference& reference = touches(address, size_int(sizeof(abi::Word)), is_write);
    reference.variable = name;
    reference.is_hidden = true;
  }
  return *this;
}

CallModel& CallModel::uses(HiddenState state) {
  tree address = build_int_cst(ptr_type_node, sizeof(abi::Word) * static_cast<unsigned>(state));
  return updates_hidden(address, state_name(state));
}

CallModel& CallModel::uses_stream(tree stream) {
  return updates_hidden(stream, state_name(HiddenState::io));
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
  effects_.is_complete = false;
  return *this;
}

}  // namespace tbda::plugin
