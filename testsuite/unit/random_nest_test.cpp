// The static model against the run, on random nests. The two share nothing but the notes.
#include "testsuite/generator/random_nest.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <isl/ctx.h>
#include <isl/stream.h>

#include <cstdlib>

#include "analyzer/compare/comparison.h"
#include "analyzer/compare/scops.h"
#include "analyzer/verdicts/verdicts.h"
#include "runtime/format/file.h"
#include "testsuite/generator/seeds.h"

namespace tbda::generator {
namespace {

using analysis::ModelKind;
using polyhedral::Reason;
using polyhedral::Status;

template <class Check>
void run_nests(NestKind kind, std::uint64_t usual_seeds, Check check) {
  for (const std::uint64_t seed : seeds(usual_seeds)) {
    SCOPED_TRACE(fmt::format("FIRST_SEED={}; the program is left as nests.c", seed));
    format::write_file("nests.c", random_nest_program(seed, kind));
    ASSERT_EQ(std::system("tbda cc gcc nests.c -o nests && tbda run -o nests.tbda -- ./nests"), 0);
    const format::Profile profile = format::read_profile("nests.tbda");
    check(graph::Run(profile));
    if (testing::Test::HasFailure()) return;
  }
}

/// Checks what holds of all nests, and leaves the rest to `check`.
template <class Check>
void compare_nests(NestKind kind, Check check) {
  run_nests(kind, 4, [&](const graph::Run& run) {
    analysis::Comparison comparison = analysis::compare(run);
    EXPECT_EQ(comparison.totals.disagreements, 0);
    EXPECT_GT(comparison.totals.edges[Status::exercised], 0);
    check(comparison.totals);
  });
}

void expect_readable(const polyhedral::Polyhedra& polyhedra) {
  isl_ctx* ctx = isl_ctx_alloc();
  isl_stream* stream = isl_stream_new_str(ctx, polyhedra.text.c_str());
  const isl_obj object = isl_stream_read_obj(stream);
  EXPECT_NE(object.v, nullptr) << polyhedra.text;
  if (object.v != nullptr) object.type->free(object.v);
  isl_stream_free(stream);
  isl_ctx_free(ctx);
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

TEST(RandomNest, NoLoopWithAConflictHasAProof) {
  run_nests(NestKind::irregular, 4, [](const graph::Run& run) {
    const analysis::Verdicts verdicts(run);
    int proofs = 0;
    for (const graph::LoopId id : run.program().listed_loops()) {
      try {
        const auto directive = verdicts.builder().build(id, openmp::Construct::parallel_for);
        if (directive.evidence != openmp::Evidence::proved) continue;
        ++proofs;
        EXPECT_TRUE(verdicts[id].conflicts.empty())
            << "line " << run.program().loop(id).position.line;
      } catch (const openmp::Declined&) {  // then nothing is claimed
      }
    }
    EXPECT_GT(proofs, 0);
  });
}

TEST(RandomNest, IslReadsTheModelBack) {
  run_nests(NestKind::parametric, 1, [](const graph::Run& run) {
    for (const polyhedral::Description& scop : analysis::describe_scops(run, {}, false)) {
      expect_readable(scop.context);
      for (const auto& dependence : scop.dependences) expect_readable(dependence.relation);
      for (const auto& statement : scop.statements) {
        expect_readable(statement.domain);
        expect_readable(statement.schedule);
        for (const auto& access : statement.accesses) expect_readable(access.elements);
      }
    }
  });
}

}  // namespace
}  // namespace tbda::generator
