// The program as an XML tree. docs/census.md lists its elements.
#pragma once

#include <pugixml.hpp>

#include "analyzer/core/view.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

/// With the functions that hold a loop of the scope, or all if it is the whole program.
pugi::xml_document program_tree(const analysis::Verdicts& verdicts, const graph::Scope& scope);

}  // namespace tbda::report
