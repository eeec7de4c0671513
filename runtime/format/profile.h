// The result of a run: the notes of the program, and everything that the engine counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/notes.h"

namespace tbda::format {

/// A node of the tree of open calls and loops. A call of a function that is already on the path
/// leads back to that function's node. One that stays within a cycle of calls leads to a child of
/// the cycle's outermost node. So recursion adds few nodes.
struct Context {
  Index parent = none;  // an earlier context; none for a function that nothing instrumented called
  Index function = 0;
  Index loop = none;  // in `function`; none if this context is the function's body
  Index call = none;  // in the parent's function; none for a loop, or if no call led here
  std::uint64_t invocations = 0;
  std::uint64_t iterations = 0;
  std::uint64_t most_iterations = 0;  // in one invocation
  std::uint64_t early_exits = 0;      // invocations that ended other than by the loop's own test
  std::uint64_t work = 0;             // of a loop: `Profile::work` done while it was open
  std::uint64_t unobserved = 0;       // invocations that a `Selection` left out
  // The work of the longest iteration of each invocation, summed. 0 in older files.
  std::uint64_t longest_iterations = 0;
  // These are 0 unless the run sampled.
  std::uint64_t unwatched = 0;       // the iterations that it did not watch whole
  std::uint64_t longest_window = 0;  // the most that it watched in a row
  TBDA_STORED(parent, function, loop, call, invocations, iterations, most_iterations, early_exits,
              work, unobserved, longest_iterations, unwatched, longest_window)

  bool is_loop() const { return loop != none; }
};

/// A call in one context.
struct CallSite {
  Index context = 0;
  Index call = 0;
  std::uint64_t executions = 0;
  std::uint64_t opaque_executions = 0;
  std::vector<Index> recursions;  // the contexts other than its children that it led to, ascending
  TBDA_STORED(context, call, executions, opaque_executions, recursions)
};

/// A reference in one context.
///
/// The liveness facts count the loops on the context's path from the innermost, across calls: bit 0
/// is the innermost loop, and bit 63 stands for all from there outwards. For a loop that holds a
/// recursive call they tell only of its own activation.
struct Site {
  Index context = 0;
  Index reference = 0;
  std::uint64_t executions = 0;
  std::uint64_t live_in = 0;           // it read a value from before the loop
  std::uint64_t live_out_last = 0;     // what it wrote in the last iteration was read afterwards
  std::uint64_t live_out_earlier = 0;  // the same for an earlier iteration
  // It replaced a value from before the loop, which that very invocation had read. All bits are set
  // where that is not known: in older files, and with `Pairs::all`.
  std::uint64_t replaces_live_in = ~std::uint64_t{0};
  bool is_last_in_mapping = false;  // it was the last to write some byte of a shared mapping
  TBDA_STORED(context, reference, executions, live_in, live_out_last, live_out_earlier,
              replaces_live_in, is_last_in_mapping)
};

enum class Dependence : std::uint8_t { flow, anti, output, last = output };

/// One entry for each shared loop, outermost first.
using DistanceVector = std::vector<std::int64_t>;

struct Distance {
  DistanceVector vector;
  std::uint64_t count = 0;
  TBDA_STORED(vector, count)
};

inline constexpr std::size_t max_distances = 16;

/// The first five members identify an edge.
struct Edge {
  Index source = 0;  // a site
  Index sink = 0;
  Dependence kind = Dependence::flow;
  Index shared = none;   // the context of the innermost shared loop; its path holds the others
  Index carrier = none;  // the context of one of the shared loops
  std::uint64_t count = 0;
  std::uint64_t sink_executions = 0;     // those at which the edge occurred
  std::uint64_t carrier_iterations = 0;  // those that held a sink
  // The pairs whose source ran since the latest start of a region. Where both ends are references
  // of one region, those are the pairs within one execution of it.
  std::uint64_t region_count = 0;
  DistanceVector minimum;  // entry by entry
  DistanceVector maximum;
  std::vector<Distance> distances;  // the lexicographically smallest, ascending
  TBDA_STORED(source, sink, kind, shared, carrier, count, sink_executions, carrier_iterations,
              region_count, minimum, maximum, distances)

  bool distances_complete() const {
    std::uint64_t listed = 0;
    for (const Distance& distance : distances) listed += distance.count;
    return listed == count;
  }
};

/// The values of a region's parameters in one execution. Bases have none, nor has a parameter that
/// the execution never came to.
struct ParameterTuple {
  std::vector<std::optional<std::int64_t>> values;
  std::uint64_t executions = 0;
  TBDA_STORED(values, executions)
};

struct Interval {
  std::int64_t low = 0;
  std::int64_t high = 0;  // inclusive
  TBDA_STORED(low, high)
};

inline constexpr std::size_t max_parameter_tuples = 256;

/// The executions of a region, in all contexts.
struct RegionRun {
  Index function = 0;
  Index region = 0;
  std::uint64_t executions = 0;
  std::vector<ParameterTuple> tuples;         // the lexicographically smallest, ascending
  std::vector<std::optional<Interval>> hull;  // for each parameter, bases too
  TBDA_STORED(function, region, executions, tuples, hull)
};

enum class Pairs : std::uint8_t { direct, all, last = all };

struct Profile {
  std::vector<Function> functions;
  std::vector<Context> contexts;
  std::vector<CallSite> call_sites;
  std::vector<Site> sites;
  std::vector<Edge> edges;
  std::vector<RegionRun> region_runs;
  Pairs pairs = Pairs::direct;
  std::uint64_t work = 0;  // accesses, iterations and calls, one unit each
  // Why events are missing, ascending. A profile with any such reason is partial.
  std::vector<std::string> gaps;
  bool has_peers = false;  // a process had several threads, or a shared mapping
  std::vector<DirectiveRun> directive_runs;
  std::vector<Breach> breaches;
  // Several threads ran parts of these loops, and no engine related their accesses. Ascending.
  std::vector<Item> divided_loops;
  TBDA_STORED(functions, contexts, call_sites, sites, edges, region_runs, pairs, work, gaps,
              has_peers, directive_runs, breaches, divided_loops)
};

}  // namespace tbda::format
