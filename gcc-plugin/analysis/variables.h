// From GIMPLE's temporaries back to the names in the source.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Whether `decl`, which may be null, is a variable of the current function's source or a global,
/// or a part of one that now lives in a register. The variables of inlined accessors are not.
bool is_users_variable(tree decl);

/// Whether it is the variable that a Fortran function knows by its own name.
bool is_function_result(tree decl);

/// Of either kind, and empty for any other.
std::string variable_name(tree decl);

/// For a register that replaces a part of an aggregate, that aggregate.
tree whole_of(tree decl);

/// A variable of the source that has names only for its parts: a structured binding, or an
/// anonymous union.
bool is_nameless_variable(tree decl);

/// The source names the members of these without naming the whole: `this`,
/// and Fortran's COMMON and EQUIVALENCE storage, whose types have no name.
bool is_implied(tree decl);

/// Whether the field, which may be null, belongs to a lambda's closure.
bool is_capture(tree member);

/// A variable that internal procedures share with their host. GCC gathers those in a structure.
bool is_host_variable(tree member);

/// As the source has it, also where the field stands for a variable.
std::string member_name(tree member);

/// The name at the root of an access or of a pointer: `a` for `a[i].x`, `*a`, `a->next->x` and
/// `a + 1`. Empty if there is none.
std::string root_variable(tree expression);

/// The pointer that the compiler has put into a descriptor that it made for `call`, or null.
tree described_data(tree descriptor_address, gimple* call);

/// The array that a Fortran descriptor stands for where it is passed to `call`.
std::string described_variable(tree descriptor_address, gimple* call);

/// The variable that an SSA name is a value of. Empty for a temporary.
std::string register_variable(tree name);

/// The one variable that the call works on, as `v` in `v.resize(n)`. Empty if that is not clear.
std::string object_of(gcall* call);

}  // namespace tbda::plugin
