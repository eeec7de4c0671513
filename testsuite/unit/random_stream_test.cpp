// The engine against the reference analyzer, on random event streams.
#include "testsuite/generator/random_stream.h"

#include <gtest/gtest.h>

#include <utility>

#include "runtime/engine/engine.h"
#include "runtime/format/validate.h"
#include "testsuite/generator/seeds.h"
#include "testsuite/reference/analyzer.h"
#include "testsuite/reference/difference.h"

namespace tbda::generator {
namespace {

using format::Pairs;

/// The regions of a sketch have parameters, but no model that would pass.
void validate_without_models(format::Profile profile) {
  for (format::Function& function : profile.functions) function.model = {};
  profile.region_runs.clear();
  format::validate(profile);
}

/// Varies what must not matter: the batches, the reclaiming of memory, and looks at the profile.
format::Profile engine_profile(const Stream& stream, Pairs pairs, std::uint64_t seed) {
  Random random(seed);
  const int batch_size = random.one_of({1, 7, 300, 100'000});
  engine::Engine engine(stream.lookup(), pairs, {}, random.one_of({4, 100, 100'000}));
  std::vector<abi::Word> batch;
  for (const Record& record : stream.records) {
    batch.insert(batch.end(), record.begin(), record.end());
    if (random.below(batch_size) != 0) continue;
    engine.consume(std::exchange(batch, {}));
    if (random.below(stream.records.size()) < batch_size) validate_without_models(engine.profile());
  }
  engine.consume(batch);
  return engine.profile();
}

std::string disagreement(const Stream& stream, Pairs pairs, std::uint64_t seed) {
  try {
    const format::Profile profile = engine_profile(stream, pairs, seed);
    validate_without_models(profile);
    return reference::difference(reference::analyze(stream.words(), stream.lookup(), pairs),
                                 profile);
  } catch (const Damaged& error) {
    return std::string("the engine refused it: ") + error.what() + "\n";
  }
}

void expect_agreement(const Shape& shape, int usual_seeds, Pairs pairs = Pairs::direct) {
  for (const std::uint64_t seed : seeds(usual_seeds)) {
    const auto fails = [&](const Stream& part) { return !disagreement(part, pairs, seed).empty(); };
    const Stream stream = random_stream(shape, seed);
    if (!fails(stream)) continue;
    const Stream small = shrink(stream, fails);
    FAIL() << "FIRST_SEED=" << seed << "\n" << disagreement(small, pairs, seed) << listing(small);
  }
}

TEST(RandomStream, SingleAccesses) { expect_agreement({.affine_percent = 0}, 400); }

TEST(RandomStream, SweepsAmongSingleAccesses) { expect_agreement({.affine_percent = 60}, 400); }

TEST(RandomStream, SweepsInOneNest) {
  expect_agreement({.functions = 1, .inner_trips = 40, .affine_percent = 100, .accesses = 3000},
                   400);
}

TEST(RandomStream, SweepsOverSharedReads) {
  expect_agreement(
      {.functions = 2, .inner_trips = 30, .outer_trips = 8, .affine_percent = 85, .accesses = 8000},
      100);
}

TEST(RandomStream, ManyDistances) {
  expect_agreement({.inner_trips = 24, .outer_trips = 24, .affine_percent = 50, .accesses = 10'000},
                   60);
}

TEST(RandomStream, LongInnerLoops) {
  expect_agreement({.functions = 2,
                    .loop_depth = 2,
                    .inner_trips = 9000,
                    .affine_percent = 60,
                    .accesses = 50'000},
                   20);
}

TEST(RandomStream, LongOuterLoops) {
  expect_agreement({.functions = 2,
                    .loop_depth = 2,
                    .inner_trips = 3,
                    .outer_trips = 9000,
                    .affine_percent = 50,
                    .accesses = 50'000},
                   20);
}

TEST(RandomStream, MoreLoopsThanLivenessBits) {
  expect_agreement({.outer_loops = 66, .accesses = 500}, 20);
}

TEST(RandomStream, AllPairs) { expect_agreement({.accesses = 300}, 300, Pairs::all); }

}  // namespace
}  // namespace tbda::generator
