#include "gcc-plugin/library.h"

#include "gcc-plugin/variables.h"

namespace tbda::plugin {
namespace {

using abi::Op;

/// Builtins that steer the compiler or the stack, and touch nothing of the program's.
bool is_bookkeeping(built_in_function builtin) {
  switch (builtin) {
    case BUILT_IN_PREFETCH:
    case BUILT_IN_STACK_SAVE:
    case BUILT_IN_STACK_RESTORE:
    case BUILT_IN_VA_START:
    case BUILT_IN_VA_END:
    case BUILT_IN_VA_COPY:
    case BUILT_IN_VA_ARG_PACK:
    case BUILT_IN_VA_ARG_PACK_LEN:
    case BUILT_IN_EH_POINTER:
    case BUILT_IN_EH_FILTER:
    case BUILT_IN_EH_COPY_VALUES:
    case BUILT_IN_FRAME_ADDRESS:
    case BUILT_IN_RETURN_ADDRESS:
    case BUILT_IN_DWARF_CFA:
    case BUILT_IN_OBJECT_SIZE:
    case BUILT_IN_SETJMP_SETUP:
    case BUILT_IN_SETJMP_RECEIVER:
    case BUILT_IN_TRAP:
      return true;
    default:
      return false;
  }
}

/// These are not `const` to GCC only because they may set errno.
bool is_mathematics(gcall* call) {
  bool has_real = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (!FLOAT_TYPE_P(type) && !INTEGRAL_TYPE_P(type)) return false;
    has_real |= FLOAT_TYPE_P(type);
  }
  return has_real;
}

class Model {
 public:
  explicit Model(gcall* call) : call_(call) {}

  tree argument(unsigned index) const { return gimple_call_arg(call_, index); }
  tree result() const { return gimple_call_lhs(call_); }

  Model& reads(unsigned pointer, tree size) { return touches(pointer, size, false); }
  Model& writes(unsigned pointer, tree size) { return touches(pointer, size, true); }

  Model& releases(unsigned pointer) {
    touches(pointer, NULL_TREE, true);
    effects_.references.back().is_release = true;
    return *this;
  }

  Model& returns_object(Op birth, tree size) {
    if (result() != NULL_TREE) effects_.afterwards.push_back(event(birth, 0, {result(), size}));
    return *this;
  }

  Model& moves(unsigned pointer, tree size) {
    if (result() == NULL_TREE) return *this;
    effects_.afterwards.push_back(event(Op::reallocate, 0, {argument(pointer), result(), size}));
    return *this;
  }

  Effects effects() { return std::move(effects_); }

 private:
  Model& touches(unsigned pointer, tree size, bool is_write) {
    tree address = argument(pointer);
    effects_.references.push_back(
        {call_, is_write, NULL_TREE, address, size, root_variable(address)});
    return *this;
  }

  gcall* call_;
  Effects effects_;
};

std::optional<Effects> effects_of_builtin(gcall* call, built_in_function builtin) {
  Model model(call);
  switch (builtin) {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMMOVE:
      return model.reads(1, model.argument(2)).writes(0, model.argument(2)).effects();
    case BUILT_IN_MEMSET:
      return model.writes(0, model.argument(2)).effects();
    case BUILT_IN_MALLOC:
      return model.returns_object(Op::allocate, model.argument(0)).effects();
    case BUILT_IN_ALIGNED_ALLOC:
      return model.returns_object(Op::allocate, model.argument(1)).effects();
    case BUILT_IN_CALLOC: {
      tree size = fold_build2(MULT_EXPR, size_type_node, model.argument(0), model.argument(1));
      return model.returns_object(Op::allocate, size).effects();
    }
    case BUILT_IN_REALLOC:
      return model.moves(0, model.argument(1)).effects();
    case BUILT_IN_FREE:
      return model.releases(0).effects();
    CASE_BUILT_IN_ALLOCA:
      return model.returns_object(Op::stack_allocate, model.argument(0)).effects();
    default:
      if (is_bookkeeping(builtin) || is_mathematics(call)) return Effects{};
      return std::nullopt;
  }
}

}  // namespace

std::optional<Effects> known_effects(gcall* call) {
  if (gimple_call_internal_p(call)) return Effects{};
  tree callee = gimple_call_fndecl(call);
  if (callee == NULL_TREE) return std::nullopt;
  cgraph_node* node = cgraph_node::get(callee);
  if (node != nullptr && node->definition && !DECL_EXTERNAL(callee)) return std::nullopt;

  const bool is_system = fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee);
  if (is_system && (gimple_call_flags(call) & ECF_CONST) != 0) return Effects{};
  if (gimple_call_builtin_p(call, BUILT_IN_NORMAL)) {
    return effects_of_builtin(call, DECL_FUNCTION_CODE(callee));
  }
  if (DECL_IS_REPLACEABLE_OPERATOR(callee)) {
    Model model(call);
    if (DECL_IS_OPERATOR_DELETE_P(callee)) return model.releases(0).effects();
    return model.returns_object(Op::allocate, model.argument(0)).effects();
  }
  return std::nullopt;
}

}  // namespace tbda::plugin
