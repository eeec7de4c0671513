// The static model against the run, on random nests. The two share nothing but the notes.
#include "testsuite/generator/random_nest.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "analyzer/analysis/comparison.h"
#include "runtime/format/file.h"
#include "testsuite/generator/seeds.h"

namespace tbda::generator {
namespace {

using analysis::ModelKind;
using polyhedral::Reason;
using polyhedral::Status;

/// Checks what holds of all nests, and leaves the rest to `check`.
template <class Check>
void compare_nests(NestKind kind, Check check) {
  for (const std::uint64_t seed : seeds(4)) {
    SCOPED_TRACE(fmt::format("FIRST_SEED={}; the program is left as nests.c", seed));
    format::write_file("nests.c", random_nest_program(seed, kind));
    ASSERT_EQ(std::system("tbda cc gcc nests.c -o nests && tbda run -o nests.tbda -- ./nests"), 0);
    const format::Profile profile = format::read_profile("nests.tbda");
    const graph::Run run(profile);
    analysis::Comparison comparison = analysis::compare(run);
    EXPECT_EQ(comparison.totals.disagreements, 0);
    EXPECT_GT(comparison.totals.edges[Status::exercised], 0);
    check(comparison.totals);
    if (testing::Test::HasFailure()) return;
  }
}

TEST(RandomNest, StaticAndDynamicEdgesAreEqual) {
  compare_nests(NestKind::fixed, [](analysis::ComparisonTotals& totals) {
    EXPECT_EQ(totals.loops[ModelKind::approximate] + totals.regions_not_analysed, 0);
    EXPECT_EQ(totals.edges[Status::never_exercised], 0);
    EXPECT_EQ(totals.counts.agreeing, totals.edges[Status::exercised]);
  });
}

TEST(RandomNest, EdgesAreEqualForTheParametersSeen) {
  compare_nests(NestKind::parametric, [](analysis::ComparisonTotals& totals) {
    EXPECT_EQ(totals.loops[ModelKind::approximate] + totals.regions_not_analysed, 0);
    EXPECT_EQ(totals.edges[Status::never_exercised], totals.reasons[Reason::parameters]);
    EXPECT_EQ(totals.counts.not_checked, 0);
  });
}

TEST(RandomNest, StaticEdgesIncludeDynamicOnesWhereDataDecides) {
  compare_nests(NestKind::irregular, [](analysis::ComparisonTotals& totals) {
    EXPECT_GT(totals.loops[ModelKind::approximate], 0);
  });
}

}  // namespace
}  // namespace tbda::generator
