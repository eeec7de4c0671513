// What the analysis says of a loop, as plain data. docs/verdicts.md defines the terms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/core/run.h"
#include "analyzer/openmp/directive.h"

namespace tbda::analysis {

using format::Index;
using format::none;
using graph::LoopId;

/// From the class that asks least of the programmer to the one that asks most.
enum class Class : std::uint8_t {
  read_only,
  shared,
  induction,
  private_only,
  firstprivate,
  lastprivate,
  firstprivate_lastprivate,
  conditional_lastprivate,
  reduction,
  speculative,
  last = speculative,
};

struct Variable {
  std::string_view name;                     // empty if the source has none for it
  const format::Function* callee = nullptr;  // whose name that is, unless the loop can see it too
  Class kind = Class::read_only;
  std::optional<format::Operator> update = {};  // of a reduction
  bool is_local = false;     // declared within the loop, so each iteration has its own
  bool is_scalar = false;    // rather than an array or a structure
  bool fits_clause = false;  // an OpenMP clause with its name would cover all of its accesses
  bool is_direct = false;    // all of its accesses are in the loop's own text, under this name
  bool is_used_afterwards = false;  // of an induction variable
  bool is_structure = false;
  bool is_thread_local = false;
  bool is_static = false;               // all calls share it
  std::vector<std::string> paths = {};  // of the parts that have this class, as the loop names them

  /// Whether the run has shown that threads cannot simply share it.
  bool needs_clause() const {
    return !is_local && !is_thread_local && kind > Class::shared && kind != Class::speculative;
  }
};

enum class ConflictKind : std::uint8_t {
  dependence,
  overwrite,  // an iteration replaces a value in a register, or a step, that another relies on
  io,
  hidden_state,
  exit,
  last = exit,
};

struct Conflict {
  ConflictKind kind = ConflictKind::dependence;
  graph::Position position;  // of the sink, the call or the loop
  std::string_view name;     // of the variable or the callee
  std::uint64_t iterations = 0;
  const format::Edge* edge = nullptr;  // of a dependence
  std::string storage = {};            // the whole access path, if it is on storage
};

enum class ObstacleKind : std::uint8_t {
  early_exit,
  non_canonical,
  io,
  hidden_state,
  // These leave the verdict `unknown`.
  opaque_call,
  volatile_access,
  shared_mapping,
  atomic_access,
  errno_read,
  divided_among_threads,
  too_few_iterations,
  partial_profile,
  last = partial_profile,
};

struct Obstacle {
  ObstacleKind kind = ObstacleKind::early_exit;
  graph::Position position;
  std::string_view name = {};  // of the variable or the callee

  bool hides_conflicts() const { return kind >= ObstacleKind::opaque_call; }
  /// What it hides lies outside the static model too.
  bool voids_proofs() const {
    return kind >= ObstacleKind::shared_mapping && kind <= ObstacleKind::errno_read;
  }
};

/// Statements of the body that depend on each other in a cycle, or one that lies on no cycle.
struct Component {
  std::vector<format::Lines> lines;
  bool has_conflict = false;
};

enum class Verdict : std::uint8_t {
  parallel,
  speculative,
  sequential,
  unknown,
  not_run,
  last = not_run,
};

struct Findings {
  Verdict verdict = Verdict::not_run;
  std::optional<openmp::Directive> directive;  // of a parallel loop
  std::string no_directive;                    // else why it can have none
  std::vector<Variable> variables;             // the loop's own first, then by name
  std::vector<Conflict> conflicts;             // the witness first
  double conflict_probability = 0;  // the share of the iterations that are the sink of one
  std::vector<Obstacle> obstacles;
  std::optional<std::uint64_t> safe_vector_length = 1;  // none if any length is safe
  std::vector<Component> components;      // each before those that depended on it in the run
  std::vector<format::Lines> free_lines;  // what a split that is legal for all inputs would free
  bool is_sampled = false;                // windows showed only a part of what bears on it

  std::string_view evidence() const {
    return is_proved() ? "proved" : is_sampled ? "sampled" : "observed";
  }
  /// The same, but "guarded" where a test makes the directive right for every input.
  std::string_view assurance() const {
    return directive && directive->evidence == openmp::Evidence::guarded ? "guarded" : evidence();
  }
  bool is_proved() const { return directive && directive->evidence == openmp::Evidence::proved; }
};

std::string_view name_of(Class kind);
std::string_view name_of(ConflictKind kind);
std::string_view name_of(ObstacleKind kind);
std::string_view name_of(Verdict verdict);
std::string_view name_of(format::Operator update);

}  // namespace tbda::analysis
