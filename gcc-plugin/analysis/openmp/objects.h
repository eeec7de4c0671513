// The variable in memory that an address leads into, and which clauses OpenMP has for it.
#pragma once

#include "gcc-plugin/analysis/openmp/spelling.h"

namespace tbda::plugin::openmp {

struct Object {
  enum class Kind : std::uint8_t {
    unknown,
    variable,   // also one of a COMMON block or a host
    referent,   // of a C++ reference or a Fortran dummy argument
    automatic,  // an array whose size the function computes
    described,  // the elements of a Fortran array with a descriptor that is no POINTER
    pointee,    // of a C pointer variable, for which a clause needs a section
  };
  Kind kind = Kind::unknown;
  tree decl = NULL_TREE;     // that names it; a field for one of a COMMON block or a host
  tree pointer = NULL_TREE;  // to it, as a GIMPLE value or an ADDR_EXPR

  bool operator==(const Object& other) const { return kind == other.kind && decl == other.decl; }
  bool is_named() const { return kind != Kind::unknown && kind != Kind::pointee; }

  /// As the source declares it.
  tree type() const;

  /// Whether it outlives the function's call.
  bool is_permanent() const;
};

/// A pointer variable that is set ahead of the loop ends the search, since a clause on what it
/// points to would not change it.
Object object_at(const Candidate& loop, tree address);
Object object_of(const Candidate& loop, const Reference& reference);

/// Whether a copy is just its bytes, with nothing to construct, allocate or destroy.
bool is_plain_data(tree type);

/// "real", where Fortran can declare another of this type. Otherwise empty.
std::string type_keyword_of(tree type);

/// Then a partial result may end the program, although no serial one does.
inline bool traps_on_overflow(tree type) {
  return INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_TRAPS(type);
}

/// The reason against a clause on a dummy argument whose last extent tells nothing.
inline std::string objection_to_open_end(const std::string& name) {
  return "the dummy argument " + name + " may be longer than it is declared";
}

/// Fills in the name and shape of a variable, and the reasons against each clause that follow from
/// its declaration. A variable in a register is a `variable` without a pointer.
format::LoopVariable describe_object(const Candidate& loop, const Speller& speller,
                                     const Object& object);

/// Of the stand-in for an allocatable component, if Fortran can declare one.
std::optional<format::LoopVariable> describe_component(const Speller& speller,
                                                       const format::Handle& handle,
                                                       tree descriptor);

}  // namespace tbda::plugin::openmp
