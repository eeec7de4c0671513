// What a function's text shows and its control-flow graph no longer does: which names are in scope
// at a loop, what the loop declares, and the jumps that can never be taken. It is recorded in high
// GIMPLE, where GCC's own checks of OpenMP's rules look too.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Variables are known by their DECL_UID. A loop's sets include those of the loops within it.
struct LoopScope {
  Index scope = none;
  bool has_jump = false;  // into or out of its body
  bool has_label = false;
  bool has_binding = false;  // it names a structured binding, which stands for another's member
  bool has_variable_size = false;  // it declares such an array
  std::set<std::string> statics;   // the names of those that it declares
  std::set<unsigned> locals;       // that its body declares
  std::set<std::string> local_names;
  std::set<unsigned> mentioned;
  std::set<unsigned> callees;
  std::set<unsigned> set_indirectly;  // as the result of a call, or perhaps by its address
  // By these three, code can come to an array with no word of the loop's text.
  std::set<unsigned> copied_types;      // TYPE_UIDs of structures
  bool has_default_values = false;      // of arguments or members, other than constants
  std::set<unsigned> reached_elements;  // TYPE_UIDs: a call returns where a pointer to them is kept
  std::uint64_t local_bytes = 0;
};

/// For the current function, once it has its markers. One without loops may be called from a loop.
void record_scopes(gimple_seq body);

/// `loop` is an argument for `marked_loop`.
const LoopScope& scope_of_loop(Index loop);

/// The DECL_UID of the parameter or local that the name means at the loop, if there is one.
std::optional<unsigned> look_up(const LoopScope& loop, std::string_view name);

/// Whether a function of the unit that the loop calls, or one that this calls, names the variable.
bool is_named_by_callee(const LoopScope& loop, tree global);

/// Whether the type is a pointer, or the iterator of a `std::vector` or its like.
bool has_random_access(tree type);

/// The same for the iterator of a range-based `for`.
bool has_random_access_range(const LoopScope& loop);

/// Whether any NAMELIST of the unit has a variable of this name.
bool is_in_namelist(std::string_view name);

}  // namespace tbda::plugin
