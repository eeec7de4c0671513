// The engine against the reference analyzer, on random event streams.
#include "testsuite/generator/random_stream.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/engine/engine.h"
#include "runtime/format/validate.h"
#include "testsuite/generator/scripted_stream.h"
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

engine::Tuning random_tuning(Random& random) {
  return {.spare_segments = random.one_of<std::size_t>({4, 100, 100'000}),
          .least_block_work = random.one_of<std::uint64_t>({1, 1, 30, 300}),
          .work_per_counter = random.one_of<std::uint64_t>({0, 0, 1}),
          .chunk_words = random.one_of<std::size_t>({20, 200, 10'000}),
          .least_pattern_work = random.one_of<std::uint64_t>({1, 1, 20, 1'000'000}),
          .step_cost = random.one_of({0.01, 0.01, 1.5}),
          .decision_work = random.one_of<std::uint64_t>({1, 10, 50})};
}

struct SavedWork {
  std::uint64_t all = 0;
  std::uint64_t skipped = 0;
  std::uint64_t distributed = 0;
};

/// Varies what must not matter: the batches, the scripts, the short cuts, and looks at the profile.
format::Profile engine_profile(const Stream& stream, Pairs pairs, std::uint64_t seed,
                               SavedWork* saved = nullptr) {
  Random random(seed);
  const int batch_size = random.one_of({1, 7, 300, 100'000});
  engine::Tuning tuning = random_tuning(random);
  tuning.checks_invariants = batch_size >= 300 && stream.records.size() < 10'000;
  const ScriptedStream scripted = with_scripts(stream, random.one_of({1, 3, 20}));
  engine::Engine engine(stream.lookup(),
                        {.pairs = pairs, .scripts = scripted.lookup(), .tuning = tuning});
  std::vector<abi::Word> batch;
  for (const Record& record : random.percent(50) ? stream.records : scripted.records) {
    batch.insert(batch.end(), record.begin(), record.end());
    if (random.below(batch_size) != 0) continue;
    engine.consume(std::exchange(batch, {}));
    if (random.below(stream.records.size()) < batch_size) validate_without_models(engine.profile());
  }
  engine.consume(batch);
  format::Profile profile = engine.profile();
  if (saved != nullptr) {
    saved->all += profile.work;
    saved->skipped += engine.skipped_work();
    saved->distributed += engine.distributed_work();
  }
  return profile;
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

/// A loop around two that read an array and one that writes it. They mostly take all of it.
Stream passes_over_a_row(Random& random) {
  using abi::head;
  using abi::Op;
  constexpr Index passes = 3;
  constexpr abi::Word array = 0x1000;
  format::Function function;
  function.symbols = {"passes"};
  function.files = {{"passes.c", "/passes.c"}};
  function.loops.resize(1 + passes);
  for (Index pass = 0; pass < passes; ++pass) {
    function.loops[1 + pass].parent = 0;
    format::Reference& reference = function.references.emplace_back();
    reference.place.loop = 1 + pass;
    reference.is_write = pass == 0;
    reference.size = sizeof(double);
  }
  Stream stream{{function}, {{head(Op::enter), 0, 0}, {head(Op::loop_enter)}}};
  for (int step = 0; step < 60; ++step) {
    for (Index pass = 0; pass < passes; ++pass) {
      if (random.percent(pass == 0 && step > 0 ? 88 : 20)) continue;
      const bool is_whole = random.percent(pass == 0 ? 30 : 75);
      const abi::Word first = array + sizeof(double) * (is_whole ? 0 : random.below(20));
      const abi::Word stride = sizeof(double) * (is_whole ? 1 : random.one_of({1, 1, 2, -1}));
      const abi::Word cells = is_whole ? 16 + step / 8 : random.between(1, 12);
      stream.records.insert(stream.records.end(), {{head(Op::loop_enter, 1 + pass)},
                                                   {head(Op::range, pass), first, stride},
                                                   {head(Op::sweep, 1 + pass), cells},
                                                   {head(Op::loop_done, 1 + pass)}});
    }
    stream.records.push_back({head(Op::loop_next)});
  }
  return stream;
}

TEST(RandomStream, RowsThatAreReadAgain) {
  for (const std::uint64_t seed : seeds(200)) {
    Random random(seed);
    ASSERT_EQ(disagreement(passes_over_a_row(random), Pairs::direct, seed), "")
        << "FIRST_SEED=" << seed;
  }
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

constexpr Shape time_steps{
    .functions = 3, .inner_trips = 8, .repeating_percent = 60, .accesses = 4000};

TEST(RandomStream, RepetitionsThatBreakOff) { expect_agreement(time_steps, 300); }

constexpr Shape elements{.functions = 3,
                         .inner_trips = 8,
                         .repeating_percent = 80,
                         .drifting_percent = 100,
                         .accesses = 4000};

TEST(RandomStream, RepetitionsAtMovingAddresses) { expect_agreement(elements, 300); }

SavedWork saved_work(const Shape& shape) {
  SavedWork saved;
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    engine_profile(random_stream(shape, seed), Pairs::direct, seed, &saved);
  return saved;
}

TEST(RandomStream, RepetitionsAreSkipped) {
  const SavedWork saved = saved_work(time_steps);
  EXPECT_GT(saved.skipped, saved.all / 8);
}

TEST(RandomStream, LoopsAreDistributed) {
  const SavedWork saved = saved_work(elements);
  EXPECT_GT(saved.distributed, saved.all / 20);
}

TEST(RandomStream, ShortCutsChangeNothingUnderASelection) {
  constexpr std::uint64_t never = std::uint64_t{1} << 60;
  for (const std::uint64_t seed : seeds(200)) {
    SCOPED_TRACE("FIRST_SEED=" + std::to_string(seed));
    Random random(seed);
    const Stream stream = random_stream(random.percent(50) ? elements : time_steps, seed);
    format::Selection selection{.names = {}, .period = random.one_of<std::uint32_t>({1, 2, 3})};
    if (selection.period == 1 || random.percent(50))
      selection.names = {stream.functions[random.below(stream.functions.size())].name};
    const auto profile_with = [&](const engine::Tuning& tuning) {
      engine::Engine engine(stream.lookup(), {.selection = selection, .tuning = tuning});
      engine.consume(stream.words());
      return engine.profile();
    };
    const format::Profile slow =
        profile_with({.least_block_work = never, .least_pattern_work = never});
    const format::Profile quick = profile_with(random_tuning(random));
    ASSERT_EQ(reference::difference(slow, quick), "");
    ASSERT_TRUE(std::ranges::equal(slow.contexts, quick.contexts, [](auto& one, auto& other) {
      return one.unobserved == other.unobserved && one.unwatched == other.unwatched;
    }));
  }
}

TEST(RandomStream, CyclesOfCalls) { expect_agreement({.functions = 8, .loop_depth = 1}, 300); }

/// Plays the program's part, which omits its accesses when it is asked to.
format::Profile sampled_profile(const Stream& stream, std::uint64_t seed) {
  using abi::Op;
  Random random(seed);
  double time = 0;
  engine::Tuning tuning = random_tuning(random);
  tuning.checks_invariants = true;
  const engine::Budget budget{[&] { return time += 1; },
                              [&](double spent) { return time / 3 - spent; }};
  engine::Engine engine(stream.lookup(), {.budget = budget, .tuning = tuning});
  bool omits = false;
  std::vector<abi::Word> batch;
  for (const Record& record : stream.records) {
    const Op op = abi::op_of(record[0]);
    // A program announces each local anew, but a random stream may not.
    const bool is_local = op == Op::local || op == Op::stack_allocate;
    if (!omits || is_local || !abi::concerns_accesses(op))
      batch.insert(batch.end(), record.begin(), record.end());
    if (op == Op::range || random.below(30) != 0) continue;
    engine.consume(std::exchange(batch, {}));
    if (omits == engine.wants_accesses())
      batch = {abi::head((omits = !omits) ? Op::accesses_off : Op::accesses_on)};
  }
  engine.consume(batch);
  return engine.profile();
}

TEST(RandomStream, WindowsShowOnlyWhatAnExactRunShows) {
  const auto edges_of = [](const format::Profile& profile) {
    std::set<std::array<format::Index, 6>> keys;
    for (const format::Edge& edge : profile.edges) {
      const format::Site& source = profile.sites[edge.source];
      const format::Site& sink = profile.sites[edge.sink];
      // A window may miss the write that a later step would not have replaced.
      if (!profile.functions[profile.contexts[source.context].function]
               .references[source.reference]
               .is_step)
        keys.insert({source.context, source.reference, sink.context, sink.reference, edge.shared,
                     edge.carrier});
    }
    return keys;
  };
  int partly_watched = 0;
  for (const std::uint64_t seed : seeds(300)) {
    SCOPED_TRACE("FIRST_SEED=" + std::to_string(seed));
    const Stream stream =
        random_stream(seed % 2 == 0 ? elements : Shape{.inner_trips = 20, .outer_trips = 8}, seed);
    const format::Profile exact = engine_profile(stream, Pairs::direct, seed);
    const format::Profile sampled = sampled_profile(stream, seed);
    validate_without_models(sampled);
    ASSERT_TRUE(std::ranges::includes(edges_of(exact), edges_of(sampled)));
    ASSERT_TRUE(std::ranges::equal(exact.contexts, sampled.contexts, {},
                                   &format::Context::iterations, &format::Context::iterations));
    partly_watched += !sampled.gaps.empty() && !sampled.edges.empty() ? 1 : 0;
  }
  EXPECT_GT(partly_watched, 0);
}

TEST(RandomStream, AllPairs) { expect_agreement({.accesses = 300}, 300, Pairs::all); }

}  // namespace
}  // namespace tbda::generator
