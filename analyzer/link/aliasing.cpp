// Two arrays are apart if GCC's oracle has said so, or for one of these reasons:
//
//   variables    they are different ones, or different parts of a COMMON block
//   restrict     one is a `restrict` parameter or a Fortran dummy argument, and the other cannot
//                have been derived from it
//   containers   two vectors or allocatable arrays own different elements
//   types        strict aliasing keeps each write to one from every access to the other
#include "analyzer/link/aliasing.h"

#include <algorithm>

namespace tbda::link {
namespace {

using format::ScalarType;
using AddressKind = format::Origin::Kind;

struct Touch {
  ScalarType type;
  bool is_write;
  bool stays;  // its address does not move, or lies in a variable
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Touch&) const = default;
};

/// Types count only where one of the two stays in place. Storage on the heap may change its type,
/// as when a loop converts an array where it lies.
bool may_conflict(Touch a, Touch b) {
  if (!a.is_write && !b.is_write) return false;
  if (b.type == ScalarType::descriptor) std::swap(a, b);
  if (a.type == ScalarType::descriptor) {
    if (b.type == ScalarType::descriptor || b.type == ScalarType::aggregate) return true;
    return a.is_write && b.type != ScalarType::real_32 && b.type != ScalarType::real_64;
  }
  return a.type <= ScalarType::aggregate || b.type <= ScalarType::aggregate || a.type == b.type ||
         (!a.stays && !b.stays);
}

class OverlapFinder {
 public:
  explicit OverlapFinder(const Draft& draft)
      : draft_(draft), note_(draft.note()), touches_(note_.arrays.size()) {
    for (const format::Block& block : note_.model.blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference == none || draft.sources[access.reference].empty()) continue;
        const format::Reference& reference = draft.function.references[access.reference];
        const Value base = draft.bases[access.array];
        const auto is_fixed = [&](Value value) { return draft.algebra.depth_of(value) == 0; };
        touches_[access.array].insert(
            {reference.type, reference.is_write,
             is_variable(base) ||
                 (is_fixed(access.offset) && std::ranges::all_of(access.row, is_fixed))});
      }
    }
  }

  bool may_overlap(Index a, Index b) const {
    // Each procedure may see a COMMON block as other types.
    const bool has_types = !is_variable(draft_.bases[a]) || !is_variable(draft_.bases[b]);
    return may_share_object(a, b) && std::ranges::any_of(touches_[a], [&](const Touch& one) {
             return std::ranges::any_of(touches_[b], [&](const Touch& other) {
               return has_types ? may_conflict(one, other) : one.is_write || other.is_write;
             });
           });
  }

  /// Whether another array may write to a member of this structure that has another type.
  bool may_have_other_member_written(Index whole) const {
    for (Index other = 0; other < touches_.size(); ++other) {
      if (other != whole && std::ranges::any_of(touches_[other], &Touch::is_write) &&
          !note_.arrays[other].is_local && may_share_object(whole, other) &&
          !may_overlap(whole, other))
        return true;
    }
    return false;
  }

 private:
  bool may_share_object(Index a, Index b) const {
    const bool is_new = draft_.visited_arrays.contains(a) || draft_.visited_arrays.contains(b);
    return (is_new || std::ranges::count(note_.model.arrays[a].overlaps, b) > 0) &&
           std::ranges::count(note_.arrays[a].separate, b) == 0 &&
           !are_different_objects(draft_.bases[a], draft_.bases[b]);
  }

  Address address(Value base) const {
    const auto found = draft_.addresses.find(base);
    return found != draft_.addresses.end() ? found->second : Address{};
  }

  bool is_fortran() const { return draft_.function.language == format::Language::fortran; }

  bool is_variable(Value base) const { return address(base).is_variable(); }

  /// The function got it from outside, so it is derived from none of the function's own pointers.
  bool is_sealed(Value base) const {
    const Address known = address(base);
    if (known.is_restrict) return true;
    if (!known.is_container || !is_fortran())
      return is_variable(base) || known.kind == AddressKind::argument;
    const Value holder = draft_.algebra.base_of(known.holder);
    return is_sealed(holder) && address(holder).kind != AddressKind::local &&
           !is_in_own_frame(holder);
  }

  bool is_in_own_frame(Value base) const {
    return address(base).kind == AddressKind::member &&
           address(address(base).holder).kind == AddressKind::local;
  }

  bool are_different_variables(Value a, Value b) const {
    const Address first = address(a);
    const Address second = address(b);
    const auto whole = [](Value base, const Address& known) {
      return known.kind == AddressKind::member ? known.holder : base;
    };
    if (whole(a, first) != whole(b, second)) return true;
    const auto precedes = [](const Address& low, const Address& high) {
      return low.size != 0 && low.offset + std::int64_t(low.size) <= high.offset;
    };
    return first.kind == second.kind && (precedes(first, second) || precedes(second, first));
  }

  bool are_different_containers(Value a, Value b) const {
    format::Sum first = draft_.algebra.sum_of(address(a).holder);
    format::Sum second = draft_.algebra.sum_of(address(b).holder);
    if (is_fortran() && !(is_sealed(a) && is_sealed(b))) return false;
    if (first.factors == second.factors) return first.constant != second.constant;
    return are_different_objects(draft_.algebra.base_of(address(a).holder),
                                 draft_.algebra.base_of(address(b).holder));
  }

  bool are_different_objects(Value a, Value b) const {
    if (a == none || b == none || a == b) return false;
    if (is_variable(a) && is_variable(b)) return are_different_variables(a, b);
    if (address(a).is_container && address(b).is_container) return are_different_containers(a, b);
    const auto keeps_off = [&](Value one, Value other) {
      // The static chain is `restrict` too, and leads to the host's variables.
      if (address(one).is_restrict) return is_sealed(other) && address(other).holder != one;
      return is_fortran() && address(one).is_container && is_sealed(one) && is_variable(other);
    };
    return keeps_off(a, b) || keeps_off(b, a);
  }

  const Draft& draft_;
  const format::OpenMpLoop& note_;
  std::vector<std::set<Touch>> touches_;  // by array
};

}  // namespace

void find_overlaps(Draft& draft) {
  const OverlapFinder finder(draft);
  std::vector<format::Array>& arrays = draft.note().model.arrays;
  std::vector<std::vector<Index>> overlaps(arrays.size());
  for (Index a = 0; a < arrays.size(); ++a) {
    // A clause would write all of a structure back, whatever the types of its members.
    if (const Index index = draft.note().arrays[a].variable; index != none) {
      format::LoopVariable& variable = draft.note().variables[index];
      if (variable.is_structure && variable.no_copy.empty() &&
          finder.may_have_other_member_written(a))
        variable.no_copy = "a pointer may write to another member of " + variable.name;
    }
    for (Index b = a + 1; b < arrays.size(); ++b) {
      if (!finder.may_overlap(a, b)) continue;
      overlaps[a].push_back(b);
      overlaps[b].push_back(a);
    }
  }
  for (Index array = 0; array < arrays.size(); ++array) arrays[array].overlaps = overlaps[array];
}

}  // namespace tbda::link
