// What a person must know and do to give a loop its directive.
#pragma once

#include <string>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

/// What it takes besides the directive's own line: "24 atomic updates", "a rewrite".
std::vector<std::string> extras_of(const openmp::Directive& directive);

/// First what it takes besides its line, then what it rests on, and last that line.
std::vector<std::string> advise_directive(const analysis::Verdicts& verdicts, graph::LoopId id,
                                          const openmp::Directive& directive);

/// Whether a piece of advice is a directive, rather than a sentence.
bool is_directive_line(std::string_view advice);

}  // namespace tbda::report
