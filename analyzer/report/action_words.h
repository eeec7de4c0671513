// The plan in words, for every format.
#pragma once

#include <string>
#include <vector>

#include "analyzer/report/action_plan.h"

namespace tbda::report {

/// Sentences: the speedup of the whole program, and the commands that lead to it.
std::vector<std::string> plan_in_words(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                                       std::string_view profile);

/// A directive's line, continued over several where a Fortran compiler would refuse it.
std::string fit_to_paste(const std::string& directive, const format::Function& function);

/// "23%", or of a blocked step "up to 23%".
std::string saving_in_words(const Step& step);

/// A few words for a table: what a step needs, or why the loop is none.
std::string needs_in_words(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                           graph::LoopId id);

/// As `advice_for` without a plan, but with the directive that the plan has chosen, or else with
/// why it leaves a parallel loop serial.
std::vector<std::string> advice_for(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                                    graph::LoopId id);

}  // namespace tbda::report
