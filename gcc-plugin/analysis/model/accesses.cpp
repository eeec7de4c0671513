#include "gcc-plugin/analysis/model/accesses.h"
#include "gcc-plugin/analysis/access_paths.h"

namespace tbda::plugin {
namespace {

ao_ref memory_of(const Reference& reference) {
  ao_ref memory;
  if (reference.operand != NULL_TREE) {
    ao_ref_init(&memory, across_iterations(reference.operand));
  } else {
    ao_ref_init_from_ptr_and_size(&memory, reference.address, NULL_TREE);
  }
  return memory;
}

/// Types play no part: only some -O levels let them, and programs rely on that.
bool may_overlap(const Reference& a, const Reference& b) {
  if (a.is_scalar() || b.is_scalar() || (!a.is_write && !b.is_write)) return false;
  ao_ref first = memory_of(a);
  ao_ref second = memory_of(b);
  // A clause copies all of a variable, so it matters whether a pointer may lead to any part.
  if (DECL_P(ao_ref_base(&second))) std::swap(first, second);
  if (DECL_P(ao_ref_base(&first)) && !DECL_P(ao_ref_base(&second)))
    ao_ref_init(&first, ao_ref_base(&first));
  return refs_may_alias_p_1(&first, &second, false);
}

bool is_argument(tree source) {
  return source != NULL_TREE && TREE_CODE(source) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(source) &&
         SSA_NAME_VAR(source) != NULL_TREE && TREE_CODE(SSA_NAME_VAR(source)) == PARM_DECL &&
         TREE_CODE(TREE_TYPE(source)) == POINTER_TYPE;
}

}  // namespace

Index Accesses::array_of(Kind kind, Index key, const format::Array& array) {
  const auto [found, is_new] = indices_.try_emplace({kind, key}, entries_.size());
  if (is_new) entries_.push_back({array, {}});
  return found->second;
}

format::Access Accesses::locate(Value address, int depth) {
  Value base = algebra_.base_of(address);
  if (base == none) address = base = algebra_.as_pointer(algebra_.data(depth));

  format::Access access;
  format::Array array;
  array.is_pointer = true;
  if (const std::optional<Value> entry = values_.row_address(base)) {
    access = locate(*entry, depth);
    access.row.push_back(access.offset);
    array.row_levels = access.row.size();
    array.name = entries_[access.array].array.name + "[]";
    access.array = array_of(Kind::rows, access.array, array);
  } else if (algebra_[base].op == Opcode::parameter) {
    tree source = parameters_.value_at_entry(base);
    array.name = parameters_.note(base).name;
    array.base = base;
    array.is_pointer = source == NULL_TREE || TREE_CODE(source) != ADDR_EXPR;
    array.is_argument = is_argument(source);
    access.array = array_of(Kind::based, base, array);
  } else {  // each value of a pointer that is data counts as a row
    access.row = {base};
    array.row_levels = 1;
    access.array = array_of(Kind::based, base, array);
  }
  access.offset = algebra_.subtract(address, base);
  bases_.try_emplace(base, format::Base{base, access.array, access.row});
  return access;
}

format::Access Accesses::of(const Reference& reference, Index index) {
  gimple* statement = reference.statement;
  format::Access access;
  if (reference.is_scalar()) {
    access.array = array_of(Kind::scalar, reference.slot, {});
    access.offset = algebra_.constant(0);
    access.size = algebra_.constant(1);
  } else {
    const bool is_whole_bytes =
        reference.operand != NULL_TREE && !contains_bitfld_component_ref_p(reference.operand);
    access = locate(is_whole_bytes ? values_.address_of(reference.operand, statement, true)
                                   : values_.of(reference.address, statement),
                    values_.depth_of(statement));
    access.size = reference.size != NULL_TREE ? values_.of(reference.size, statement)
                                              : algebra_.data(values_.depth_of(statement));
    access.root = roots_.of(reference.operand != NULL_TREE ? reference.operand : reference.address);
  }
  access.reference = index;
  Entry& entry = entries_[access.array];
  entry.references.push_back(&reference);
  if (entry.array.name.empty()) entry.array.name = storage_name(reference);
  return access;
}

Index Accesses::add_target(Value address, gimple* call) {
  return locate(address, values_.depth_of(call)).array;
}

format::Access Accesses::end_of(tree local, gimple* statement) {
  format::Access access = locate(values_.address_of(local, statement, false), 0);
  access.size = values_.of(DECL_SIZE_UNIT(local), statement);
  access.root = roots_.of(local);
  return access;
}

std::vector<format::Array> Accesses::arrays_alone() const {
  std::vector<format::Array> arrays;
  arrays.reserve(entries_.size());
  for (const Entry& entry : entries_) arrays.push_back(entry.array);
  return arrays;
}

std::vector<format::Array> Accesses::arrays(const AreApart& are_apart) const {
  std::vector<format::Array> arrays = arrays_alone();
  const auto overlap = [&](const Entry& a, const Entry& b) {
    return std::ranges::any_of(a.references, [&](const Reference* first) {
      return std::ranges::any_of(b.references, [&](const Reference* second) {
        return may_overlap(*first, *second) && !(are_apart && are_apart(*first, *second));
      });
    });
  };
  for (Index a = 0; a < arrays.size(); ++a) {
    if (arrays[a].row_levels > 0) arrays[a].overlaps.push_back(a);
    for (Index b = a + 1; b < arrays.size(); ++b) {
      if (!overlap(entries_[a], entries_[b])) continue;
      arrays[a].overlaps.push_back(b);
      arrays[b].overlaps.push_back(a);
    }
  }
  return arrays;
}

}  // namespace tbda::plugin
