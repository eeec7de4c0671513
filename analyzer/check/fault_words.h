// A fault as every format tells of it.
#pragma once

#include <string>

#include "analyzer/check/faults.h"

namespace tbda::check {

/// "two iterations touch t, and one of them writes it"
std::string problem_in_words(const Fault& fault, const graph::GivenDirective& given);

/// "iteration 3 writes t", and the same for the other end.
std::string source_in_words(const Fault& fault);
std::string sink_in_words(const Fault& fault);

/// A sentence on the clause or construct that would mend it.
std::string remedy_in_words(const Fault& fault, const graph::GivenDirective& given,
                            const analysis::Verdicts& verdicts);

}  // namespace tbda::check
