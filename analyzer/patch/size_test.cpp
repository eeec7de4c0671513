#include "analyzer/patch/size_test.h"

#include <algorithm>

#include "analyzer/openmp/formula_text.h"

namespace tbda::parallelize {
namespace {

/// Empty without a trip count.
openmp::Words conditions_for(std::uint64_t least_iterations, const openmp::Directive& directive) {
  if (!directive.trip_count) return {};
  return openmp::spell_test(at_most(polyhedral::number(least_iterations), *directive.trip_count),
                            directive.is_fortran);
}

}  // namespace

bool can_test_size(const openmp::Directive& directive, const format::OpenMpLoop& loop) {
  const auto can_be_said = [&](const std::string& condition) {
    return std::ranges::none_of(loop.hidden_intrinsics, [&](const std::string& name) {
      return condition.find(name + "(") != std::string::npos;
    });
  };
  return directive.trip_count && std::ranges::all_of(conditions_for(1, directive), can_be_said);
}

openmp::Words add_size_test(const SizeTest& test, openmp::Directive& directive) {
  openmp::Words conditions = conditions_for(test.least_iterations, directive);
  directive.tests.insert(directive.tests.begin(), conditions.begin(), conditions.end());
  directive.needs_copy |= test.needs_copy;
  return conditions;
}

}  // namespace tbda::parallelize
