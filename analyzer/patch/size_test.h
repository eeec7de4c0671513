// The test that keeps threads from an invocation that is too small for them.
#pragma once

#include "analyzer/openmp/directive.h"

namespace tbda::parallelize {

struct SizeTest {
  std::uint64_t least_iterations = 0;
  bool needs_copy = false;  // of the loop, for where it fails
};

bool can_test_size(const openmp::Directive& directive, const format::OpenMpLoop& loop);

/// The directive is right without it, so its evidence stays as it is. Returns the conditions.
openmp::Words add_size_test(const SizeTest& test, openmp::Directive& directive);

}  // namespace tbda::parallelize
