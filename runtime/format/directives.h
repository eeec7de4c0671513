// The promises that the source makes with its directives, and what a run has shown of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/location.h"
#include "runtime/format/roles.h"

namespace tbda::format {

/// What a directive lets run at once.
enum class Promise : std::uint8_t {
  threads,     // its block, in each thread or team
  iterations,  // those of a loop, divided among threads
  sections,
  single,      // its block, beside what the other threads do
  task,        // also each iteration of a `taskloop`
  lanes,       // `simd` alone, and `ivdep`
  concurrent,  // `do concurrent`
  last = concurrent,
};

enum class ClauseKind : std::uint8_t {
  private_copy,
  firstprivate,
  lastprivate,
  reduction,
  linear,
  last = linear,
};

/// One variable of a data-sharing clause.
struct DataClause {
  ClauseKind kind = ClauseKind::private_copy;
  std::string variable = {};
  std::optional<Operator> update = {};  // of a reduction, unless the program declares it
  bool is_implicit = false;
  bool is_used = false;     // the construct names the variable
  bool is_written = false;  // or takes its address
  bool is_array = false;
  TBDA_STORED(kind, variable, update, is_implicit, is_used, is_written, is_array)
};

/// A read that may find no value in a private copy, or in the original the value from before. Of
/// a `linear` variable, it is the one after the loop that tests the step.
struct SuspectRead {
  Index clause = 0;
  Location location;
  bool is_of_original = false;
  TBDA_STORED(clause, location, is_of_original)
};

/// `ordered depend`
struct Doacross {
  std::vector<std::vector<std::int64_t>> waits;  // distances, in iterations of each loop
  std::uint32_t wait_line = 0;                   // of the last wait
  std::uint32_t post_line = 0;
  TBDA_STORED(waits, wait_line, post_line)
};

/// A combined directive is one.
struct Directive {
  std::string name;  // "parallel for simd"
  Promise promise = Promise::threads;
  Location location = {};
  Index outer_loop = none;        // the innermost one around it
  std::vector<Index> loops = {};  // that it governs, the outermost first
  Index collapsed = 1;            // how many of them it divides
  bool starts_team = false;
  bool is_nowait = false;
  bool is_static = false;  // its schedule
  bool is_ordered = false;
  std::optional<Doacross> doacross = {};
  std::optional<std::uint64_t> safe_length = {};
  std::vector<DataClause> clauses = {};
  std::vector<SuspectRead> suspect_reads = {};
  std::string unchecked = {};  // why a run cannot judge it
  TBDA_STORED(name, promise, location, outer_loop, loops, collapsed, starts_team, is_nowait,
              is_static, is_ordered, doacross, safe_length, clauses, suspect_reads, unchecked)

  bool is_openmp() const { return promise != Promise::concurrent && name != "ivdep"; }
  /// The others are judged by their loops' edges alone.
  bool has_records() const { return promise < Promise::lanes || !clauses.empty(); }
};

/// A reference, call, loop or directive of one of a profile's functions.
struct Item {
  Index function = none;
  Index index = none;
  TBDA_STORED(function, index)

  auto operator<=>(const Item&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// The executions of a directive, in all contexts.
struct DirectiveRun {
  Item directive;
  std::uint64_t in_team = 0;
  std::uint64_t alone = 0;    // in a team that the program itself limited to one thread
  std::uint64_t outside = 0;  // of any parallel region
  std::uint64_t most_units = 0;
  bool is_personal = false;  // its threads could tell themselves apart
  // The references whose storage passed between a thread's iterations, and was the thread's own.
  std::vector<Item> own_storage = {};
  std::vector<Item> opaque_calls = {};  // that entered no instrumented code
  TBDA_STORED(directive, in_team, alone, outside, most_units, is_personal, own_storage,
              opaque_calls)
};

enum class BreachKind : std::uint8_t {
  // Two accesses that nothing orders,
  units,       // in two iterations or sections of the directive
  threads,     // in code that each thread runs
  no_barrier,  // in two constructs, or in one and the code around it
  tasks,
  // A read
  no_value,    // of a private copy that nothing has written
  lost_value,  // of a variable whose last value went to a private copy
  // A clause that the code contradicts:
  wrong_operator,
  wrong_step,
  last = wrong_step,
};

/// Why a breach may be none. Of several the first counts.
enum class Doubt : std::uint8_t {
  no_doubt,
  alone,          // the program had asked for one thread
  own_storage,    // only one thread had it, and that may have chosen the storage for itself
  signalled,      // the later thread had read a flag, or what another left under a lock
  mixed_updates,  // a reduction's copy had been used before the write that is at fault
  last = mixed_updates,
};

/// The first four members identify it.
struct Breach {
  Item directive;
  BreachKind kind = BreachKind::units;
  // Two references. Where one access is at fault, `source` is one of the directive's clauses, and
  // `sink` may be one of its `suspect_reads`. Those have no function.
  Item source = {};
  Item sink = {};
  Doubt doubt = Doubt::no_doubt;
  bool is_source_protected = false;
  bool is_sink_protected = false;
  std::vector<std::uint64_t> units = {};  // the logical numbers of both, the least that were seen
  TBDA_STORED(directive, kind, source, sink, doubt, is_source_protected, is_sink_protected, units)
};

}  // namespace tbda::format
