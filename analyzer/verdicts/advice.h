// Findings in words: why a loop has its verdict, and what to do about it.
#pragma once

#include <string>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

/// "parallel (observed)"
std::string verdict_in_words(const analysis::Findings& findings);

/// "mesh->force"
std::string storage_in_words(const analysis::Conflict& conflict);

/// "flow dependence on a", "hidden state in rand()"
std::string in_words(const analysis::Conflict& conflict);
std::string in_words(const analysis::Obstacle& obstacle);

/// "reduction +"
std::string class_in_words(const analysis::Variable& variable);

/// "sum", "mesh->force and mesh->mass", "p in blend"
std::string name_in_words(const analysis::Variable& variable);

/// "3", "1 to 7"
std::string distance_in_words(const graph::Run& run, const format::Edge& carried);

/// "12", "12-14, 17"
std::string in_words(const std::vector<format::Lines>& lines);

/// A few words for a table: the witness, the blind spot, or the reductions.
std::string summary_of(const analysis::Findings& findings);

/// Sentences, and last the directive of a parallel loop that has one.
std::vector<std::string> advice_for(const analysis::Verdicts& verdicts, graph::LoopId id);

/// The same, for a loop that is to get this directive.
std::vector<std::string> advice_for(const analysis::Verdicts& verdicts, graph::LoopId id,
                                    const openmp::Directive& directive);

}  // namespace tbda::report
