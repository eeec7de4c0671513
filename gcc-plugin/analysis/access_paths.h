// From an access back to the members and elements that lead to it from a variable of the source.
// What lies within a library's classes and Fortran's descriptors is left out.
#pragma once

#include "gcc-plugin/analysis/references.h"
#include "runtime/format/access_path.h"

namespace tbda::plugin {

/// Empty where it would tell no more than the reference's `variable`.
format::AccessPath path_of(const Reference& reference);

/// Of what an argument points to, or else of the argument itself. `variable` is the name at its
/// root.
format::AccessPath path_of_argument(tree value, gcall* call, const std::string& variable);

/// The name of what the reference touches: `grid->cells` for `grid->cells[i]`.
std::string storage_name(const Reference& reference);

/// A memory operand as the source would write it, such as `grid->rows[k]`.
std::string describe_place(tree place);

}  // namespace tbda::plugin
