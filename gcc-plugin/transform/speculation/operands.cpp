#include "gcc-plugin/transform/speculation/operands.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/transform/speculation/declarations.h"

namespace tbda::plugin::speculation {
namespace {

using outline::bytes_at;
using outline::plain_type;
using tbda::speculation::Window;

bool is_bit_field(tree place) {
  return TREE_CODE(place) == BIT_FIELD_REF ||
         (TREE_CODE(place) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(place, 1)));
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

tree Operands::in_place(tree original) {
  return bytes_at(TREE_TYPE(original), address_of(translate(original)));
}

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
  builder().call(runtime_function(function), {size_int(sites_.add(kind)), address_of(bytes),
                                              staged_address, size_int(bytes.size)});
}

tree Operands::load(tree place, SiteKind kind) {
  const bool is_scalar = is_gimple_reg_type(TREE_TYPE(place));
  if (is_scalar && kind == SiteKind::load && !is_bit_field(place)) return load_scalar(place);
  const Staging staging = stage(place);
  transfer("spec_load", kind, place, staging.address);
  return is_scalar ? builder().value(staging.access) : staging.access;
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
      builder().branch(LT_EXPR, distance, length, profile_probability::very_likely());

  basic_block join = builder().new_block();
  gphi* result = create_phi_node(make_ssa_name(type), join);
  const auto give = [&](tree source) {
    tree value = builder().value(source);
    add_phi_arg(result, value, builder().jump_to(join), UNKNOWN_LOCATION);
  };
  builder().move_to(outside);
  const Staging staging = stage(place);
  transfer("spec_load", SiteKind::load, bytes_at(type, address), staging.address);
  give(staging.access);
  builder().move_to(inside);
  give(bytes_at(unaligned, address));
  builder().move_to(join);
  return gimple_phi_result(result);
}

void Operands::store(tree place, tree value) {
  const Staging staging = stage(place);
  if (is_bit_field(place)) transfer("spec_load", SiteKind::logged_load, place, staging.address);
  builder().assign(staging.access, value);
  transfer("spec_store", SiteKind::store, place, staging.address);
}

/// A stale subscript must not write beyond a plain local.
void Operands::check_bounds(tree place) {
  const Bytes bytes = bytes_of(place);
  if (TREE_CODE(bytes.offset) == INTEGER_CST) return;
  const HOST_WIDE_INT last = int_size_in_bytes(TREE_TYPE(bytes.base)) - bytes.size;
  const auto [beyond, within] =
      builder().branch(GT_EXPR, bytes.offset, size_int(last), profile_probability::never());
  builder().move_to(beyond);
  builder().call(runtime_function("spec_leave"), {});
  builder().move_to(within);
}

tree Operands::read(tree original) {
  if (original == NULL_TREE || !is_reachable(original)) return translate(original);
  return load(translate(original), sites_.kind_of_load(original));
}

void Operands::write(tree original, const std::function<void(tree)>& compute) {
  tree place = translate(original);
  if (original != NULL_TREE && is_reachable(original)) {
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
