// A region's static edges held against a run, as plain data.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::polyhedral {

using format::Index;
using format::none;

/// Its references and its loop are indices in their function.
struct EdgeName {
  Index sink = 0;
  Index source = 0;
  format::Dependence kind = format::Dependence::flow;
  Index carrier = none;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const EdgeName&) const = default;
};

/// What sets a loop with its callees apart from other regions. No run records its parameters.
struct Linking {
  std::function<bool(const EdgeName&)> lists;  // the other edges are left to other regions
  std::set<EdgeName> given_edges;              // carried by the loop, whatever the model says
  std::uint64_t most_iterations = 0;           // of the loop, in one execution
  std::uint64_t budget = 0;  // for its model and all its edges, in isl's operations
};

/// What a run has shown of one region, in all contexts.
struct Observation {
  Index function = 0;  // in the profile
  Index region = 0;
  const format::RegionRun* run = nullptr;  // null if it never ran
  bool is_partial = false;
  std::map<EdgeName, std::vector<const format::Edge*>> edges = {};  // with pairs in one execution
  std::map<Index, std::uint64_t> executions = {};                   // by reference
  // The references through a parameter that kept the promise of `restrict` in the whole function.
  std::set<Index> restrictable = {};
  std::optional<Linking> linking = std::nullopt;
};

enum class Outcome : std::uint8_t { holds, fails, not_checked };
enum class Status : std::uint8_t { exercised, never_exercised, unpredicted };
enum class Reason : std::uint8_t { may_alias, parameters, guard, non_affine, not_run };

/// A change of the source that would let a compiler drop an edge.
struct Remedy {
  enum class Kind : std::uint8_t {
    restrict_parameter,
    restrict_in_new_function,  // there the promise would cover only the loop
    rule_out,
  };
  Kind kind = Kind::rule_out;
  std::string subject;  // the pointer, or the condition
};

struct ComparedEdge {
  EdgeName name;
  Status status = Status::exercised;
  std::optional<Reason> reason = std::nullopt;  // of one that was never exercised
  std::string relation = {};                    // in isl's notation; empty if unpredicted
  bool is_exact = false;                        // the relation holds just the pairs that happen
  bool needs_overlap = false;                   // it has no pairs unless two bases overlap
  std::optional<format::DistanceVector> distance = std::nullopt;  // if all pairs have the same
  std::string condition = {};                                     // for `Reason::parameters`
  std::optional<Remedy> remedy = std::nullopt;
  // In a linked region. Unless it holds, the edge may also be empty for the parameter values seen.
  std::optional<Outcome> reason_check = std::nullopt;

  std::uint64_t count = 0;
  std::optional<std::uint64_t> predicted_count = std::nullopt;
  Outcome count_check = Outcome::not_checked;
  Outcome distance_check = Outcome::not_checked;
  std::uint64_t source_executions = 0;
  std::uint64_t sink_executions = 0;

  const format::GccPair* gcc = nullptr;  // null if GCC has not analysed the pair in this loop

  bool disagrees() const {
    return status == Status::unpredicted || count_check == Outcome::fails ||
           distance_check == Outcome::fails;
  }
};

struct CheckedAssumption {
  std::string text;
  Outcome outcome = Outcome::not_checked;  // what rested on one that fails is approximate
};

/// The pairs of references that GCC takes to be dependent.
struct GccFindings {
  std::vector<const format::GccPair*> refuted;  // no static edge joins them
  std::uint64_t never_seen = 0;
  std::uint64_t seen = 0;
};

struct Findings {
  Index function = 0;  // in the profile
  Index region = 0;
  const format::RegionRun* run = nullptr;
  bool is_analysed = false;     // otherwise a budget ran out, and nothing below is known
  bool is_out_of_time = false;  // the clock has stopped the analysis, or some of the checks
  std::set<Index> affine_loops = {};
  std::vector<CheckedAssumption> assumptions = {};
  std::vector<ComparedEdge> edges = {};
  GccFindings gcc = {};
};

}  // namespace tbda::polyhedral
