// From GIMPLE back to source that means the same just ahead of a loop.
//
// A value can be spelled if it is a variable, or a member that a variable leads to, whose name is
// in scope at the loop and whose value is still the same there. After accessors are inlined, a load
// is no more than a base and an offset, so the members are found again in the type of the base:
//
//   _1 = MEM[mesh_2(D) + 24B]     mesh->weights.data()
#pragma once

#include "gcc-plugin/analysis/model/stores.h"
#include "gcc-plugin/analysis/openmp/candidate.h"
#include "gcc-plugin/analysis/openmp/fortran_expansions.h"
#include "gcc-plugin/analysis/types.h"

namespace tbda::plugin::openmp {

struct Spelled {
  std::string text;  // it binds as tightly as a unary operator
  tree type = NULL_TREE;
  bool may_trap = false;       // it goes through a pointer that need not be valid
  std::string container = {};  // the `std::vector` or the Fortran array whose elements it leads to
  int rank = 0;                // of such an array
};

class Speller {
 public:
  /// `counter` is the loop's, which has another value ahead of the header, or none.
  Speller(const Candidate& loop, const Stores& stores, tree counter)
      : loop_(loop), stores_(stores), counter_(counter) {}

  /// One that stops at a reference or a pointer of the user's, though it knows where that leads.
  Speller as_written() const {
    Speller literal = *this;
    literal.keeps_aliases_ = true;
    return literal;
  }

  /// A GIMPLE value, a memory operand that the loop leaves alone, or a difference of pointers.
  std::optional<Spelled> value(tree expression) const;

  /// Whether it would give the same just ahead of the loop. The proof shows that the loop itself
  /// leaves the memory alone.
  bool is_unchanged(gimple* load) const;

  /// The object that a pointer leads to.
  std::optional<Spelled> target(tree pointer) const;

  /// The address in a pointer, as an integer.
  std::optional<Spelled> address(tree pointer) const;

  /// Of a variable, or of the field that stands for one in Fortran. Empty if it is not in scope.
  std::string name(tree decl) const;

  /// Whether a test may call these functions of Fortran.
  bool has_intrinsics(std::initializer_list<std::string_view> names) const;

  const Expansions& expansions() const { return expansions_; }

 private:
  std::optional<Spelled> named_register(tree name) const;
  std::optional<Spelled> difference(tree end, tree start) const;
  std::optional<Spelled> place(tree memory) const;
  std::optional<Spelled> member_at(Spelled whole, std::int64_t offset, tree type) const;
  std::optional<Spelled> field_of(const Spelled& whole, tree field) const;
  std::string global_name(tree decl) const;
  bool keeps_name(std::string_view name) const;  // which Fortran's USE may change
  bool is_named_in_text(tree component) const;
  bool may_be_hidden(tree decl) const;
  bool is_current(tree name) const;
  bool is_macro(std::string_view name, bool is_called = false) const;
  bool is_declared(tree decl) const;  // ahead of the loop

  const Candidate& loop_;
  const Stores& stores_;
  tree counter_;
  Expansions expansions_{loop_};
  bool keeps_aliases_ = false;
};

/// Not that of a POINTER. Its elements are `restrict`, though in a CLASS or a TARGET only the
/// original of the type says so.
inline bool has_own_elements(tree descriptor) {
  return is_descriptor(descriptor) && TYPE_FIELDS(TYPE_MAIN_VARIANT(descriptor)) != NULL_TREE &&
         TYPE_RESTRICT(TREE_TYPE(TYPE_FIELDS(TYPE_MAIN_VARIANT(descriptor))));
}

/// Whether it is a dummy argument that may be absent.
inline bool is_optional(tree decl) {
  return lang_GNU_Fortran() && TREE_CODE(decl) != FIELD_DECL &&
         lang_hooks.decls.omp_check_optional_argument(decl, true) != NULL_TREE;
}

/// Whether the memory operand is a variable of a COMMON block, of an EQUIVALENCE or of a host.
bool is_member_variable(tree place);

}  // namespace tbda::plugin::openmp
