// Two arrays are apart if GCC's oracle has said so, or for one of these reasons:
//
//   variables    they are different ones, or different parts of a COMMON block
//   restrict     one is a `restrict` parameter or a Fortran dummy argument, and the other cannot
//                have been derived from it
//   containers   two vectors or allocatable arrays own different elements, and none that holds them
//   types        strict aliasing keeps each write to one from every access to the other
#include "analyzer/link/aliasing.h"

#include <algorithm>

#include "analyzer/link/offsets.h"

namespace tbda::link {
namespace {

using format::ScalarType;
using AddressKind = format::Origin::Kind;

struct Touch {
  ScalarType type;
  bool is_write;
  bool stays;       // its address does not move, or lies in a variable or a container
  bool may_retype;  // it writes without having read
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Touch&) const = default;
};

/// Storage on the heap may change its type, as when a loop converts an array where it lies.
bool may_conflict(Touch a, Touch b) {
  if (!a.is_write && !b.is_write) return false;
  if (b.type == ScalarType::descriptor) std::swap(a, b);
  if (a.type == ScalarType::descriptor) {
    if (b.type == ScalarType::descriptor || b.type == ScalarType::aggregate) return true;
    return a.is_write && b.type != ScalarType::real_32 && b.type != ScalarType::real_64;
  }
  return a.type <= ScalarType::aggregate || b.type <= ScalarType::aggregate || a.type == b.type ||
         (!a.stays && !b.stays && (a.may_retype || b.may_retype));
}

class OverlapFinder {
 public:
  explicit OverlapFinder(const Draft& draft)
      : draft_(draft), note_(draft.note()), touches_(note_.arrays.size()) {
    for (const format::Block& block : note_.model.blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference == none || draft.sources[access.reference].empty()) continue;
        const format::Reference& reference = draft.function.references[access.reference];
        const auto keeps_type = [&](Value base) {
          return is_variable(base) || (address(base).is_container && address(base).size > 1);
        };
        const auto is_fixed = [&](Value value) { return draft.algebra.depth_of(value) == 0; };
        touches_[access.array].insert(
            {reference.type, reference.is_write,
             std::ranges::all_of(starts_of(access.array), keeps_type) ||
                 (is_fixed(access.offset) && std::ranges::all_of(access.row, is_fixed)),
             reference.is_write && !reference.role.update});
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

  bool starts_object(Index array) const {
    const Address known = address(draft_.bases[array]);
    return !is_fortran() &&
           (known.is_start || known.is_container);  // a section has a descriptor too
  }

  bool are_rows_apart(Index array) const {
    return !draft_.rows[array].empty() &&
           std::ranges::all_of(draft_.rows[array], [&](Value row) { return is_only_owner(row); });
  }

 private:
  /// Whether the container is reached by no other subscripts.
  bool is_only_owner(Value row) const {
    if (!address(row).is_container || (is_fortran() && !is_sealed(row))) return false;
    const Value table = draft_.algebra.base_of(address(row).holder);
    return table != none &&
           (draft_.algebra[table].op != format::Opcode::data || is_only_owner(table));
  }

  std::set<Value> starts_of(Index array) const {
    return draft_.rows[array].empty() ? std::set{draft_.bases[array]} : draft_.rows[array];
  }

  bool may_share_object(Index a, Index b) const {
    const bool is_new = draft_.visited_arrays.contains(a) || draft_.visited_arrays.contains(b);
    return (is_new || std::ranges::count(note_.model.arrays[a].overlaps, b) > 0) &&
           std::ranges::count(note_.arrays[a].separate, b) == 0 &&
           std::ranges::any_of(starts_of(a), [&](Value one) {
             return std::ranges::any_of(
                 starts_of(b), [&](Value other) { return !are_different_objects(one, other); });
           });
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
    // Two namespaces may declare one variable of C.
    if (whole(a, first) != whole(b, second))
      return first.symbol.empty() || first.symbol != second.symbol;
    const auto precedes = [](const Address& low, const Address& high) {
      return low.size != 0 && low.offset + std::int64_t(low.size) <= high.offset;
    };
    return first.kind == second.kind && (precedes(first, second) || precedes(second, first));
  }

  bool are_different_containers(Value a, Value b) const {
    if (is_fortran() && !(is_sealed(a) && is_sealed(b))) return false;
    const Value first = address(a).holder;
    const Value second = address(b).holder;
    const Value base = draft_.algebra.base_of(first);
    if (base != draft_.algebra.base_of(second))
      return are_different_objects(base, draft_.algebra.base_of(second));
    return base != none &&
           are_different_offsets(draft_.algebra.sum_of(first), draft_.algebra.sum_of(second));
  }

  /// In any two iterations.
  bool are_different_offsets(format::Sum first, format::Sum second) const {
    std::int64_t stride = 0;
    for (const format::Sum& sum : {first, second}) {
      for (const auto& [atom, factor] : sum.factors) {
        const bool cancels =
            draft_.algebra.depth_of(atom) == 0 && first.factors[atom] == second.factors[atom];
        if (!cancels) stride = std::gcd(stride, factor);
      }
    }
    return (Offsets{first.constant, stride} + Offsets{-second.constant}).first != 0;
  }

  bool are_different_objects(Value a, Value b) const {
    if (a == none || b == none || a == b) return false;
    if (is_variable(a) && is_variable(b)) return are_different_variables(a, b);
    const auto holds = [&](Value one, Value other) {
      return address(other).is_container && draft_.algebra.depth_of(one) == 0 &&
             draft_.algebra.base_of(address(other).holder) == one;
    };
    if (holds(a, b) || holds(b, a)) return true;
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
  for (Index array = 0; array < arrays.size(); ++array) {
    arrays[array].overlaps = overlaps[array];
    arrays[array].starts_object = finder.starts_object(array);
    arrays[array].are_rows_apart = finder.are_rows_apart(array);
  }
}

}  // namespace tbda::link
