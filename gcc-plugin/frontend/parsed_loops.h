// GCC checks a directive while it parses. What it then folds or drops, the plugin's passes never
// see.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Each instance of a template has the loop at the same location.
void note_parsed_loop(location_t loop, tree test, tree body, tree function);

std::vector<location_t> parsed_loops();

void note_declaration(tree decl);
void note_definition(tree function);

/// For each function that is compiled, while it has its markers.
void note_surviving_loops(cgraph_node* function);

/// Whether an instance of the loop was dropped, as unused or unreachable.
bool has_dropped_instance(location_t loop);
std::vector<location_t> loops_with_dropped_instances();

/// There a name is looked up only when the template is instantiated.
bool is_in_template(tree function = current_function_decl);

/// Whether it compares real numbers. Only C++ tells, since C folds `i < 1e3` at once.
bool has_real_test(location_t loop);

/// As C++ does with a `short` that it compares with a `size_t`.
bool test_converts_twice(location_t loop, std::string_view name);

/// Whether it assigns the result of a call to a variable of this name, even if GCC folds the call.
bool assigns_call_to(location_t loop, std::string_view name);

/// Whether a constant pointer, a reference or a `constexpr` call leads to the global. GCC puts the
/// global in its place, but not within a parallel region.
bool is_behind_constant(tree global);

/// Whether an operand of the assignment or step there may be an object that converts itself, as a
/// `std::reference_wrapper` and an element of a `vector<bool>` do.
bool converts_object(location_t assignment);

/// Whether the unit has a real constant, type or function of this name, with which a test may fold.
bool may_fold_to_real(std::string_view name);

}  // namespace tbda::plugin
