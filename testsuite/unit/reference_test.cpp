// The judge itself, on streams small enough to work out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "testsuite/generator/stream.h"
#include "testsuite/reference/analyzer.h"
#include "testsuite/reference/difference.h"

namespace tbda::reference {
namespace {

using abi::head;
using abi::Op;
using format::Dependence;
using format::Distance;
using format::Pairs;
using generator::Record;
using testing::ElementsAre;
using testing::HasSubstr;

enum Reference : format::Index { read, write };

/// Runs the records within a loop that has a read and a write of eight bytes.
format::Profile in_loop(const std::vector<Record>& body, Pairs pairs = Pairs::direct) {
  format::Function function;
  function.name = "main";
  function.loops.resize(1);
  function.references.resize(2);
  function.references[read].size = function.references[write].size = 8;
  function.references[write].is_write = true;
  generator::Stream stream{{function}, {{head(Op::enter), 1, 0}, {head(Op::loop_enter)}}};
  stream.records.insert(stream.records.end(), body.begin(), body.end());
  stream.records.push_back({head(Op::loop_done)});
  return analyze(stream.words(), stream.lookup(), pairs);
}

/// `count` iterations of `a[stride * i + distance] = a[stride * i]`.
format::Profile copy_loop(abi::Word count, abi::Word stride, abi::Word distance,
                          Pairs pairs = Pairs::direct) {
  return in_loop({{head(Op::range, read), 800, 8 * stride},
                  {head(Op::range, write), 800 + 8 * distance, 8 * stride},
                  {head(Op::sweep), count}},
                 pairs);
}

std::vector<Distance> carried(const format::Profile& profile, Dependence kind) {
  for (const format::Edge& edge : profile.edges) {
    if (edge.kind == kind && edge.carrier != format::none) return edge.distances;
  }
  return {};
}

TEST(Reference, AShiftedCopyHasOneDistance) {
  const format::Profile profile = copy_loop(97, 1, 3);
  EXPECT_EQ(profile.edges.size(), 1);
  EXPECT_THAT(carried(profile, Dependence::flow), ElementsAre(Distance{{3}, 94}));
  EXPECT_EQ(profile.contexts.at(1).iterations, 97);
}

TEST(Reference, OnlyAllPairsLookPastTheLastWrite) {
  EXPECT_THAT(carried(copy_loop(3, 0, 0), Dependence::flow), ElementsAre(Distance{{1}, 2}));
  EXPECT_THAT(carried(copy_loop(3, 0, 0, Pairs::all), Dependence::flow),
              ElementsAre(Distance{{1}, 2}, Distance{{2}, 1}));
}

TEST(Reference, TheLatestReadCountsForEachCarrier) {
  const format::Profile profile = in_loop({{head(Op::range, read), 800, 0},
                                           {head(Op::sweep), 5},
                                           {head(Op::access, read), 800},
                                           {head(Op::access, write), 804},
                                           {head(Op::loop_next)}});
  EXPECT_EQ(profile.edges.size(), 2);
  EXPECT_THAT(carried(profile, Dependence::anti), ElementsAre(Distance{{1}, 1}));
}

TEST(Reference, ADifferenceNamesTheRecordAndBothValues) {
  format::Profile profile = copy_loop(97, 1, 3);
  std::swap(profile.sites[0], profile.sites[1]);
  std::swap(profile.edges[0].source, profile.edges[0].sink);
  EXPECT_EQ(difference(copy_loop(97, 1, 3), profile), "");

  ++profile.edges[0].count;
  EXPECT_THAT(difference(copy_loop(97, 1, 3), profile),
              testing::AllOf(HasSubstr("flow main/loop0/ref1 -> main/loop0/ref0"),
                             HasSubstr("expected: count=94"), HasSubstr("actual:   count=95")));
  profile.edges.clear();
  EXPECT_THAT(difference(copy_loop(97, 1, 3), profile), HasSubstr("actual:   absent"));
}

}  // namespace
}  // namespace tbda::reference
