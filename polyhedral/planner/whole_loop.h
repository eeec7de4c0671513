// The test under which the iterations of a loop without an exact model are independent.
#pragma once

#include <functional>

#include "polyhedral/planner/guard.h"

namespace tbda::polyhedral::planner {

/// Hands the guard to `finish`, while its formulas live. Its last step sets a variable to the
/// number of iterations that come to the end of the body. Throws `Refusal`.
void test_whole_loop(Request request, isl::ctx ctx,
                     const std::function<void(Guard, Formulas&)>& finish);

}  // namespace tbda::polyhedral::planner
