// Finds the shape of an array in its offsets: `i*n*m + j*m + k` has the strides n*m, m and 1.
#pragma once

#include "polyhedral/model/evaluator.h"

namespace tbda::polyhedral {

struct Shape {
  std::vector<Polynomial> strides;                  // descending; the last is 1
  std::vector<std::vector<Polynomial>> subscripts;  // for each offset, one for each stride

  /// The extent of each dimension but the first, if every stride is a multiple of the next.
  std::optional<std::vector<Polynomial>> extents() const;
};

/// For each offset, the constants that its variables are multiplied with.
using Steps = std::vector<std::vector<std::int64_t>>;

/// The steps of the source's own variables may be unknown. They tell more than those of the
/// iterations: if j starts at i, `a[i][j]` moves by a row and an element with i. Throws `Unwieldy`.
Shape find_shape(const std::vector<Polynomial>& offsets, Evaluator& evaluator,
                 const Steps& as_written = {});

}  // namespace tbda::polyhedral
