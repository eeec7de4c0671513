// Quicker memory for isl's numbers, nearly all of which have one limb.
#pragma once

namespace tbda::polyhedral {

/// For a program that uses GMP on one thread only, ahead of its first number.
void pool_small_numbers();

}  // namespace tbda::polyhedral
