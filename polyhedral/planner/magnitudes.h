// Keeps the formulas of a plan from overflowing.
#pragma once

#include "polyhedral/planner/formulas.h"

namespace tbda::polyhedral::planner {

/// The greatest power of two that may limit the parameters, which the first step sets to it. Throws
/// `Refusal` if that is too small to be of use.
std::int64_t safe_limit(const Request& request, const Formulas& formulas, const Steps& steps);

}  // namespace tbda::polyhedral::planner
