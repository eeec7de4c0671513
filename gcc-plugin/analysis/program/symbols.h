// Names that mean the same in every unit of a program.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Of a function or a global variable. That of a static says where in which text it is declared,
/// and not in which unit, so that the copies of a header's function get equal notes.
std::string link_name(tree decl);

/// Whether this unit gives the global variable a second name, or declares its symbol twice.
bool has_other_name(tree variable);

/// Whether it belongs to the compiler or to a library, which knows no name of the program's.
bool is_system_symbol(tree decl);

}  // namespace tbda::plugin
