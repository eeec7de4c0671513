// From GIMPLE's temporaries back to the names in the source.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Whether `decl`, which may be null, is a variable of the current function's source or a global,
/// or a part of one that now lives in a register. The variables of inlined accessors are not.
bool is_users_variable(tree decl);

/// The name at the root of an access or of a pointer: `a` for `a[i].x`, `*a`, `a->next->x` and
/// `a + 1`. Empty if there is none.
std::string root_variable(tree expression);

/// The array that a Fortran descriptor stands for where it is passed to `call`.
std::string described_variable(tree descriptor_address, gimple* call);

/// The variable that an SSA name is a value of. Empty for a temporary.
std::string register_variable(tree name);

/// The one variable that the call works on, as `v` in `v.resize(n)`. Empty if that is not clear.
std::string object_of(gcall* call);

}  // namespace tbda::plugin
