// Under `atomic` GCC evaluates the two sides of `x += y` in another order than without.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// Drops the updates in which one side may write memory that the other touches, as in
/// `h[next(&s)] += s`. The overlaps must be known, and the model not yet compacted.
void drop_order_dependent_updates(const Program& program, Draft& draft);

/// The same for a loop without a model, in which a call may write anything.
void drop_order_dependent_updates(const format::Function& function,
                                  std::vector<format::AtomicUpdate>& updates);

}  // namespace tbda::link
