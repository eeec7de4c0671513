// The models of the limit study against their closed forms.
#include "analyzer/limit/schedule.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "testsuite/generator/random.h"
#include "testsuite/generator/seeds.h"

namespace tbda::limit {
namespace {

constexpr int n = 120;

/// How many turns it takes so many cores to run the tasks.
int rounds(int tasks, int cores) { return (tasks + cores - 1) / cores; }

constexpr double cost = 10;
const std::vector<Constraint> flow{{true, false}};

Invocation even() {
  Invocation invocation;
  for (int i = 1; i <= n; ++i) invocation.starts.push_back(i * cost);
  return invocation;
}

/// The source ends at `written` in its iteration, and the sink starts at `read` in its own.
Pair pair(std::uint64_t source, std::uint64_t sink, double written = cost, double read = 0) {
  return {0, source, sink, (sink - source) * cost + read - written, sink * cost + read};
}

Invocation recurrence(int distance, double written = cost, double read = 0) {
  Invocation invocation = even();
  for (int i = distance; i < n; ++i)
    invocation.pairs.push_back(pair(i - distance, i, written, read));
  return invocation;
}

double doall(const Invocation& invocation, std::uint32_t cores, const Costs& costs = {}) {
  return doacross_time(invocation, flow, {false}, cores, costs);
}
double doacross(const Invocation& invocation, std::uint32_t cores, const Costs& costs = {}) {
  return doacross_time(invocation, flow, {true}, cores, costs);
}
double tls(const Invocation& invocation, std::uint32_t cores, const Costs& costs = {}) {
  return speculation_time(invocation, flow, cores, costs);
}

TEST(Schedule, DoallTakesAsManyRoundsAsTheChunksNeed) {
  for (const std::uint32_t cores : {1, 2, 7, 64, 500}) {
    EXPECT_EQ(doall(even(), cores), rounds(n, cores) * cost);
    EXPECT_EQ(doall(even(), cores, {.chunk = 4, .fork = 3}), 3 + rounds(n / 4, cores) * 4 * cost);
  }
}

TEST(Schedule, DoallIsBoundByItsLongestIteration) {
  EXPECT_EQ(doall({{0, 1, 101, 103, 104}, {}}, unlimited), 100);
}

TEST(Schedule, DoacrossOverlapsAsManyIterationsAsTheDistance) {
  for (const int distance : {1, 2, 3, 8}) {
    EXPECT_EQ(doacross(recurrence(distance), unlimited), n * cost / distance);
    EXPECT_EQ(doacross(recurrence(distance), 2), n * cost / std::min(distance, 2));
  }
}

TEST(Schedule, DoacrossDelaysEachIterationByTheTimeFromSinkToSource) {
  EXPECT_EQ(doacross(recurrence(1, 5, 3), unlimited), (n - 1) * 2 + cost);
  EXPECT_EQ(doacross(recurrence(1, 5, 3), unlimited, {.sync = 4}), (n - 1) * 6 + cost);
  EXPECT_EQ(doacross(recurrence(1, 3, 5), unlimited), cost);
}

TEST(Schedule, ConflictsWithinAChunkCostNothing) {
  Invocation invocation = even();
  for (int i = 1; i < n; i += 2) invocation.pairs.push_back(pair(i - 1, i));
  EXPECT_EQ(doacross(invocation, 4, {.chunk = 2, .sync = 99}), n * cost / 4);
  EXPECT_EQ(tls(invocation, 4, {.chunk = 2, .squash = 99}), n * cost / 4);
}

TEST(Schedule, SpeculationWithoutConflictsIsBoundBySpawnsAndCommits) {
  EXPECT_EQ(tls(even(), 4), n * cost / 4);
  EXPECT_EQ(tls(even(), unlimited, {.spawn = 2}), (n - 1) * 2 + cost);
  EXPECT_EQ(tls(even(), unlimited, {.commit = 3}), cost + n * 3);
}

TEST(Schedule, SpeculationOnARecurrenceIsSerialAndPaysForEachSquash) {
  EXPECT_EQ(tls(recurrence(1), 8, {.squash = 5}), n * cost + (n - 1) * 5);
}

TEST(Schedule, EachViolationRestartsAllSuccessors) {
  Invocation invocation = even();
  invocation.pairs = {pair(29, 30), pair(59, 60), pair(89, 90)};
  EXPECT_EQ(tls(invocation, unlimited, {.squash = 7}), 4 * cost + 3 * 7);
  EXPECT_EQ(doacross(invocation, unlimited), 2 * cost);
}

TEST(Schedule, PositionsMatterAndNotJustTheRate) {
  Invocation far = even();
  Invocation near = even();
  for (int i = 0; i < 10; ++i) {
    far.pairs.push_back(pair(i, 100 + i));
    near.pairs.push_back(pair(99 + i, 100 + i));
  }
  EXPECT_EQ(tls(far, 4), n * cost / 4);
  EXPECT_EQ(tls(near, 4), (rounds(100, 4) + 9 + 3) * cost);
}

TEST(Schedule, BuffersRemoveWhatPassesNoValue) {
  const std::vector<Constraint> anti{{false, false}};
  const std::vector<Constraint> exit{{false, true}};
  EXPECT_EQ(speculation_time(recurrence(1), anti, 4, {}), n * cost / 4);
  EXPECT_EQ(speculation_time(even(), exit, 4, {}), n * cost / 4);
  EXPECT_EQ(doacross_time(even(), exit, {true}, 4, {}), n * cost);
}

TEST(Schedule, WithoutCostsNoModelIsSlowerThanSerialOrFasterThanItsCores) {
  for (const std::uint64_t seed : generator::seeds(100)) {
    generator::Random random(seed);
    Invocation invocation = even();
    for (int i = 1; i < n; ++i) {
      if (!random.percent(20)) continue;
      invocation.pairs.push_back(pair(random.below(i), i, random.between(1, 10), random.below(10)));
    }
    const auto cores = static_cast<std::uint32_t>(random.between(1, 20));
    for (const double time : {doacross(invocation, cores), tls(invocation, cores)}) {
      EXPECT_LE(time, n * cost) << "seed " << seed;
      EXPECT_GE(time, n * cost / cores) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tbda::limit
