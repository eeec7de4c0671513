// What `observed` means for one loop: what its directive assumes, and which input would break that.
#pragma once

#include <string>
#include <vector>

#include "analyzer/openmp/directive.h"

namespace tbda::report {

/// A sentence for each kind of assumption, so that dozens of them stay readable. None unless the
/// directive is `observed`.
std::vector<std::string> explain_assumptions(const openmp::Directive& directive);

}  // namespace tbda::report
