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

/// Throws `Unwieldy`.
Shape find_shape(const std::vector<Polynomial>& offsets, Evaluator& evaluator);

}  // namespace tbda::polyhedral
