#include "runtime/format/merge.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>

#include "runtime/engine/engine.h"
#include "runtime/format/error.h"
#include "runtime/format/packed_events.h"
#include "testsuite/generator/random_stream.h"
#include "testsuite/generator/seeds.h"
#include "testsuite/reference/difference.h"

namespace tbda::format {
namespace {

Profile merged(std::initializer_list<Profile> parts) {
  Merger merger;
  for (const Profile& part : parts) merger.add(part);
  return merger.result();
}

/// Of the first `thirds` of a stream, so that parts share some records and not others.
Profile partial_run(const generator::Stream& whole, int thirds) {
  generator::Stream stream = whole;
  stream.records.resize(stream.records.size() * thirds / 3);
  engine::Engine engine(stream.lookup());
  engine.consume(stream.words());
  return engine.profile();
}

/// One loop with one edge and one region, seen at each of these distances and parameter values.
Profile profile_of(const std::vector<std::int64_t>& values) {
  Profile profile;
  profile.functions.emplace_back().files.emplace_back();
  profile.contexts = {{}, {.parent = 0, .loop = 0, .most_iterations = values.size()}};
  profile.sites = {{.context = 1}};
  Edge& edge = profile.edges.emplace_back();
  edge.shared = edge.carrier = 1;
  edge.count = values.size();
  edge.minimum = {values.front()};
  edge.maximum = {values.back()};
  RegionRun& run = profile.region_runs.emplace_back();
  run.executions = values.size();
  run.hull = {Interval{values.front(), values.back()}};
  for (auto value = values.begin(); value != values.end();) {
    const auto next = std::upper_bound(value, values.end(), *value);
    const std::uint64_t count = next - value;
    if (edge.distances.size() < max_distances) edge.distances.push_back({{*value}, count});
    if (run.tuples.size() < max_parameter_tuples) run.tuples.push_back({{*value}, count});
    value = next;
  }
  return profile;
}

TEST(Merger, ChangesOnlyTheOrderOfOneProfile) {
  for (const std::uint64_t seed : generator::seeds(40)) {
    const Profile profile = partial_run(generator::random_stream({}, seed), 3);
    ASSERT_EQ(reference::difference(profile, merged({profile})), "") << "FIRST_SEED=" << seed;
  }
}

TEST(Merger, IgnoresOrderAndGrouping) {
  for (const std::uint64_t seed : generator::seeds(40)) {
    const generator::Stream stream = generator::random_stream({}, seed);
    const Profile a = partial_run(stream, 1);
    const Profile b = partial_run(stream, 2);
    const Profile c = partial_run(stream, 3);
    const Profile all = merged({a, b, c});
    ASSERT_TRUE(all == merged({c, merged({b, a})})) << "FIRST_SEED=" << seed;
    ASSERT_TRUE(all == merged({merged({c, a}), b})) << "FIRST_SEED=" << seed;
    ASSERT_EQ(all.work, a.work + b.work + c.work);
  }
}

TEST(Merger, KeepsTheSmallestDistancesAndTuplesWithExactCounts) {
  for (const std::uint64_t seed : generator::seeds(100)) {
    generator::Random random(seed);
    const std::int64_t range = random.one_of({10, 30, 1000});
    Merger merger;
    std::vector<std::int64_t> all;
    for (int part = 0; part < 3; ++part) {
      std::vector<std::int64_t> values(random.between(1, 600));
      for (std::int64_t& value : values) value = random.between(-range, range);
      std::ranges::sort(values);
      merger.add(profile_of(values));
      all.insert(all.end(), values.begin(), values.end());
    }
    std::ranges::sort(all);
    ASSERT_TRUE(merger.result().edges == profile_of(all).edges) << "FIRST_SEED=" << seed;
    ASSERT_TRUE(merger.result().region_runs == profile_of(all).region_runs);
  }
}

TEST(Merger, JoinsAFunctionHoweverItsFileWasSpelt) {
  Profile a = profile_of({1});
  Profile b = profile_of({1, 2});
  a.functions[0].files[0].name = "x.h";
  b.functions[0].files[0].name = "../x.h";
  EXPECT_TRUE(merged({a, b}) == merged({b, a}));
  EXPECT_EQ(merged({a, b}).functions.size(), 1);
  EXPECT_EQ(merged({a, b}).contexts[1].most_iterations, 2);
}

TEST(Merger, RefusesWhatDoesNotFit) {
  const Profile good = profile_of({1});
  Profile other_pairs = good;
  other_pairs.pairs = Pairs::all;
  EXPECT_THROW(merged({good, other_pairs}), Error);
  Profile same_identity = good;
  same_identity.functions[0].loops.emplace_back();
  EXPECT_THROW(merged({good, same_identity}), Damaged);
}

TEST(PackedEvents, ComeBackAsTheyWere) {
  EventPacker packer;
  for (const std::uint64_t seed : generator::seeds(40)) {
    std::vector<abi::Word> words = generator::random_stream({}, seed).words();
    words.insert(words.end(), {head(abi::Op::range, none), abi::Word{1} << 63, ~abi::Word{0}});
    packer.add(words);
    ASSERT_EQ(unpack_events(packer.take()), words) << "FIRST_SEED=" << seed;
  }
}

TEST(PackedEvents, ConstantStridesTakeNextToNothing) {
  constexpr abi::Word accesses = 100'000;
  EventPacker packer;
  for (abi::Word i = 0; i < accesses; ++i) {
    packer.add(std::array{head(abi::Op::access, 1), 0x7000 + 8 * i, head(abi::Op::loop_next)});
  }
  EXPECT_LT(packer.take().size(), accesses / 100);
}

}  // namespace
}  // namespace tbda::format
