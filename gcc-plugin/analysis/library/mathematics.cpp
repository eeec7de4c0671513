// <math.h> and <complex.h>. Most of these are not `const` to GCC only because they may set errno.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

/// A unit that never mentions the variable gets a declaration of it.
varpool_node* sign_of_gamma() {
  tree name = get_identifier("signgam");
  if (varpool_node* known = varpool_node::get_for_asmname(name)) return known;
  tree variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, name, integer_type_node);
  SET_DECL_ASSEMBLER_NAME(variable, name);
  TREE_PUBLIC(variable) = DECL_EXTERNAL(variable) = TREE_ADDRESSABLE(variable) = 1;
  return varpool_node::get_create(variable);
}

/// Fortran's LOG_GAMMA is pure, and ISO C leaves the name to a program that wants it for itself.
void writes_sign_of_gamma(CallModel& c) {
  if (lang_GNU_Fortran()) return;
  const varpool_node* sign = sign_of_gamma();
  if (DECL_EXTERNAL(sign->decl) && DECL_SIZE_UNIT(sign->decl) != NULL_TREE)
    c.writes_global(sign->decl);
}

void writes_results(CallModel& c) {
  tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(c.call()));
  if (parameter == NULL_TREE) c.is_opaque();
  for (unsigned i = 0; parameter != NULL_TREE; ++i, parameter = TREE_CHAIN(parameter)) {
    tree type = TREE_VALUE(parameter);
    if (POINTER_TYPE_P(type)) c.writes(c[i], TYPE_SIZE_UNIT(TREE_TYPE(type)));
  }
}

bool takes_only_numbers(gcall* call) {
  bool has_real = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (!FLOAT_TYPE_P(type) && !INTEGRAL_TYPE_P(type)) return false;
    has_real |= FLOAT_TYPE_P(type);
  }
  return has_real;
}

}  // namespace

bool describe_mathematics(CallModel& call) {
  tree callee = gimple_call_fndecl(call.call());
  const char* header = DECL_SOURCE_FILE(callee);
  if (!fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
      (header == nullptr || !std::string_view(header).ends_with("mathcalls.h"))) {
    return false;
  }
  const std::string_view name = call.name();
  const bool is_gamma = starts_with_any(name, {"lgamma", "gamma", "__lgamma", "__gamma"});
  if (is_gamma && !name.ends_with("_r")) {
    writes_sign_of_gamma(call);
  } else if (name.starts_with("remquo")) {  // without a remainder there is no quotient
    call.writes_if_any(call[2], call.result_is_number() * sizeof(int));
  } else if (is_gamma || starts_with_any(name, {"frexp", "modf", "sincos"})) {
    writes_results(call);
  } else {
    return takes_only_numbers(call.call());
  }
  return true;
}

}  // namespace tbda::plugin
