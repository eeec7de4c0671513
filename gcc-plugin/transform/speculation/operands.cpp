#include "gcc-plugin/transform/speculation/operands.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/transform/speculation/declarations.h"
#include "gcc-plugin/transform/speculation/state.h"

namespace tbda::plugin::speculation {
namespace {

using tbda::speculation::Window;

/// An access that may alias anything: a body must not reason about the memory that others change.
tree bytes_at(tree type, tree pointer, std::size_t offset = 0) {
  return build2(MEM_REF, type, pointer, build_int_cstu(build_pointer_type(char_type_node), offset));
}

bool is_bit_field(tree place) {
  return TREE_CODE(place) == BIT_FIELD_REF ||
         (TREE_CODE(place) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(place, 1)));
}

tree plain_type(tree operand) {
  return portable_type(build_qualified_type(TREE_TYPE(operand), TYPE_UNQUALIFIED));
}

}  // namespace

std::size_t Sites::add(SiteKind kind) {
  letters_ += static_cast<char>(kind);
  return letters_.size() - 1;
}

SiteKind Sites::kind_of_load(tree source) const {
  const bool is_named = std::ranges::find(named_, root_variable(source)) != named_.end();
  return is_named ? SiteKind::logged_load : SiteKind::load;
}

void Operands::share(tree variable, tree pointer) {
  shared_.insert(variable);
  define(variable, bytes_at(TREE_TYPE(variable), pointer));
}

tree Operands::twin_of(tree original) {
  tree& twin = copies_[original];
  if (twin != NULL_TREE) return twin;
  if (TREE_CODE(original) != SSA_NAME) {
    twin = make_local(portable_type(TREE_TYPE(original)));
    SET_DECL_ALIGN(twin, DECL_ALIGN(original));
    TREE_ADDRESSABLE(twin) = is_buffered(original);
    DECL_NOT_GIMPLE_REG_P(twin) = is_gimple_reg_type(TREE_TYPE(twin));
  } else if (SSA_NAME_IS_DEFAULT_DEF(original)) {
    twin = build_zero_cst(plain_type(original));  // it was never initialised
  } else {
    twin = make_ssa_name(plain_type(original));
  }
  return twin;
}

bool Operands::is_buffered(tree original) const {
  if (!DECL_P(original) && !REFERENCE_CLASS_P(original)) return false;
  tree base = get_base_address(original);
  if (!DECL_P(base)) return TREE_CODE(base) == MEM_REF;
  if (is_global_var(base)) return !TREE_READONLY(base) || TREE_ADDRESSABLE(TREE_TYPE(base));
  return shared_.contains(base) || TREE_ADDRESSABLE(base) || TREE_ADDRESSABLE(TREE_TYPE(base));
}

tree Operands::translate(tree original) {
  if (original == NULL_TREE) return NULL_TREE;
  if (TREE_CODE(original) == SSA_NAME || (SSA_VAR_P(original) && !is_global_var(original))) {
    return unshare_expr(twin_of(original));
  }
  if (TREE_CODE(original) == CONSTRUCTOR) {
    vec<constructor_elt, va_gc>* parts = vec_safe_copy(CONSTRUCTOR_ELTS(original));
    for (constructor_elt& part : parts) part.value = translate(part.value);
    return build_constructor(TREE_TYPE(original), parts);
  }
  if (!EXPR_P(original)) return original;
  if (TREE_CODE(original) == ADDR_EXPR) {
    tree type = portable_type(TREE_TYPE(original));
    return builder_.value(fold_convert(type, address_of(translate(TREE_OPERAND(original, 0)))));
  }
  tree copy = copy_node(original);
  SET_EXPR_LOCATION(copy, UNKNOWN_LOCATION);
  for (int i = 0; i < TREE_OPERAND_LENGTH(copy); ++i) {
    tree& operand = TREE_OPERAND(copy, i);
    // Taking this address apart would make the variable addressable.
    const bool is_plain_base = TREE_CODE(copy) == MEM_REF && TREE_CODE(operand) == ADDR_EXPR &&
                               !is_buffered(TREE_OPERAND(operand, 0));
    operand = is_plain_base ? build_fold_addr_expr(translate(TREE_OPERAND(operand, 0)))
                            : translate(operand);
  }
  if (TREE_CODE(copy) == MEM_REF) MR_DEPENDENCE_CLIQUE(copy) = MR_DEPENDENCE_BASE(copy) = 0;
  return copy;
}

tree Operands::in_place(tree original) {
  return bytes_at(TREE_TYPE(original), address_of(translate(original)));
}

Operands::Bytes Operands::bytes_of(tree place) {
  const InnerReference inner = inner_reference(place);
  tree offset = inner.offset == NULL_TREE ? size_zero_node : fold_convert(sizetype, inner.offset);
  return {inner.base, size_binop(PLUS_EXPR, offset, size_int(inner.first_byte)), inner.size};
}

tree Operands::address_of(const Bytes& bytes) {
  const bool is_indirect = TREE_CODE(bytes.base) == MEM_REF;
  tree start = is_indirect ? TREE_OPERAND(bytes.base, 0) : build_fold_addr_expr(bytes.base);
  tree skipped = is_indirect ? fold_convert(sizetype, TREE_OPERAND(bytes.base, 1)) : size_zero_node;
  return fold_build_pointer_plus(fold_convert(ptr_type_node, start),
                                 size_binop(PLUS_EXPR, skipped, bytes.offset));
}

tree Operands::address_of(tree place) { return builder_.value(address_of(bytes_of(place))); }

Operands::Staging Operands::stage(tree place) {
  tree access = NULL_TREE;
  if (is_bit_field(place)) {
    access = copy_node(place);
    TREE_OPERAND(access, 0) = make_local(plain_type(TREE_OPERAND(place, 0)));
  } else {
    access = make_local(plain_type(place));
  }
  return {access, address_of(access)};
}

void Operands::transfer(const char* function, SiteKind kind, tree place, tree staged_address) {
  const Bytes bytes = bytes_of(place);
  builder_.call(runtime_function(function), {size_int(sites_.add(kind)), address_of(bytes),
                                             staged_address, size_int(bytes.size)});
}

tree Operands::load(tree place, SiteKind kind) {
  const bool is_scalar = is_gimple_reg_type(TREE_TYPE(place));
  if (is_scalar && kind == SiteKind::load && !is_bit_field(place)) return load_scalar(place);
  const Staging staging = stage(place);
  transfer("spec_load", kind, place, staging.address);
  return is_scalar ? builder_.value(staging.access) : staging.access;
}

/// Straight from memory if the address is in the site's window.
tree Operands::load_scalar(tree place) {
  tree type = plain_type(place);
  tree unaligned = build_aligned_type(type, BITS_PER_UNIT);
  tree address = address_of(place);
  const std::size_t window = sites_.letters().size() * sizeof(Window);
  tree start = bytes_at(sizetype, windows_, window + offsetof(Window, start));
  tree length = bytes_at(sizetype, windows_, window + offsetof(Window, length));
  tree distance = fold_build2(MINUS_EXPR, sizetype, fold_convert(sizetype, address), start);
  const auto [inside, outside] =
      builder_.branch(LT_EXPR, distance, length, profile_probability::very_likely());

  basic_block join = builder_.new_block();
  gphi* result = create_phi_node(make_ssa_name(type), join);
  const auto give = [&](tree source) {
    tree value = builder_.value(source);
    add_phi_arg(result, value, builder_.jump_to(join), UNKNOWN_LOCATION);
  };
  builder_.move_to(outside);
  const Staging staging = stage(place);
  transfer("spec_load", SiteKind::load, bytes_at(type, address), staging.address);
  give(staging.access);
  builder_.move_to(inside);
  give(bytes_at(unaligned, address));
  builder_.move_to(join);
  return gimple_phi_result(result);
}

void Operands::store(tree place, tree value) {
  const Staging staging = stage(place);
  if (is_bit_field(place)) transfer("spec_load", SiteKind::logged_load, place, staging.address);
  builder_.assign(staging.access, value);
  transfer("spec_store", SiteKind::store, place, staging.address);
}

/// A stale subscript must not write beyond a plain local.
void Operands::check_bounds(tree place) {
  const Bytes bytes = bytes_of(place);
  if (TREE_CODE(bytes.offset) == INTEGER_CST) return;
  const HOST_WIDE_INT last = int_size_in_bytes(TREE_TYPE(bytes.base)) - bytes.size;
  const auto [beyond, within] =
      builder_.branch(GT_EXPR, bytes.offset, size_int(last), profile_probability::never());
  builder_.move_to(beyond);
  builder_.call(runtime_function("spec_leave"), {});
  builder_.move_to(within);
}

tree Operands::read(tree original) {
  if (original == NULL_TREE || !is_buffered(original)) return translate(original);
  return load(translate(original), sites_.kind_of_load(original));
}

void Operands::write(tree original, const std::function<void(tree)>& compute) {
  tree place = translate(original);
  if (original != NULL_TREE && is_buffered(original)) {
    tree type = plain_type(place);
    tree value = is_gimple_reg_type(type) ? make_ssa_name(type) : make_local(type);
    compute(value);
    store(place, value);
    return;
  }
  if (place != NULL_TREE && handled_component_p(place)) check_bounds(place);
  compute(place);
}

}  // namespace tbda::plugin::speculation
