// An OpenMP directive for one loop, as plain data. Reports advise it, and a patch writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "analyzer/link/threadprivate.h"
#include "polyhedral/proof/formula.h"
#include "runtime/format/openmp.h"

namespace tbda::openmp {

enum class Construct : std::uint8_t {
  parallel_for,
  ordered,
  simd,
  speculative,
  last = speculative
};

/// What makes it right.
enum class Evidence : std::uint8_t { proved, guarded, checked, observed, last = observed };

/// No directive can say what the loop needs. The message is the reason.
class Declined : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

/// Lines around the loop. One that starts with "omp " is a directive.
struct Rewrite {
  /// It is left out if it has no lines.
  struct Block {
    Words declarations = {};
    Words before = {};
    Words after = {};
    bool is_empty() const { return declarations.empty() && before.empty() && after.empty(); }
    bool operator==(const Block&) const = default;
  };
  /// A statement that goes before one of the loop's.
  struct Preface {
    format::TextPosition position;
    std::string statement;
    bool operator==(const Preface&) const = default;
  };
  // From the outside in. The tests come within the first two. With the last, `parallel` stands
  // before it, and `for` within.
  Block first_part = {};  // of a new header, or what the tests need declared
  Block inspection = {};
  Block outer = {};
  Block inner = {};
  Block thread = {};
  Words team_clauses = {};                       // for that `parallel`
  Words iteration = {};                          // at the start of the body
  std::vector<format::Renaming> renamings = {};  // in the loop, but not in its serial copy
  std::vector<Preface> prefaces = {};            // likewise
  bool counts_threads = false;
  bool operator==(const Rewrite&) const = default;
};

struct Directive {
  Construct construct = Construct::parallel_for;
  Evidence evidence = Evidence::proved;
  bool is_fortran = false;
  Words clauses = {};
  Words tests = {};  // all must hold
  // The clauses would change the result where a test fails, even on one thread. So the tests stand
  // in an `if` statement, whose other branch is a copy of the loop.
  bool needs_copy = false;
  Words assumptions = {};  // of an observed one, each to follow "that"
  bool reassociates = false;
  bool hides_flags = false;         // those of floating point, from the note that a `stop` writes
  bool starts_team_only = false;    // it is the `parallel` of a rewrite
  bool is_in_team = false;          // it is only the `for`, in a team that several loops share
  bool is_nowait = false;           // in such a team, threads go on without a barrier
  bool serves_one_instance = true;  // of its function, which may be a template or in a header
  Rewrite rewrite = {};
  Words remarks = {};  // on that
  // The moved locals, by function, that must not be saved, as each thread needs its own.
  std::vector<std::pair<format::Index, format::Index>> unsaved = {};
  std::vector<format::AddedLines> locks = {};
  std::vector<link::ThreadGlobal> thread_globals = {};
  std::optional<std::set<std::string>> globals = {};  // that its code names, if that is known
  bool sums_copies = false;
  std::set<format::Index> growing_updates = {};  // its function's writes to copies that grow
  std::set<format::Index> callees = {};          // the functions whose code its proof has covered
  bool writes_back = false;                      // memory that the serial loop may leave alone
  bool measures_arrays = false;                  // by the objects that its callers pass today
  bool rests_on_callers = false;  // another call of its function could make two arrays overlap
  bool may_end_program = false;
  std::vector<format::AtomicUpdate> atomics = {};
  bool atomics_collide = false;               // all iterations update the same elements
  Words waits = {};                           // the `depend(sink:)` clauses
  format::Index waiting_loop = format::none;  // in the function: whose iterations do so

  int collapsed = 1;              // how many loops it joins
  bool counts_innermost = false;  // `trip_count` is that of the last of them

  std::uint64_t width = UINT64_MAX;  // the most iterations that it lets run at once
  std::optional<polyhedral::Formula> trip_count = {};  // for a test of whether threads pay
  std::uint64_t copied_bytes = 0;                      // by each thread, in each invocation
  std::uint64_t summed_bytes = 0;  // by each thread, for each iteration of the loop
  std::uint64_t stack_bytes = 0;   // of each thread while it runs, without `thread_globals`
};

/// Whether the source has the name, other than as a part of a longer one.
bool has_word(std::string_view source, std::string_view name);

/// "reduction(+:" and "sum", for each variable of each clause.
std::set<std::pair<std::string, std::string>> items_in(const Words& clauses);

/// Of an expression of the loop's model.
std::optional<std::int64_t> constant_of(const format::OpenMpLoop& loop, format::Index expression);

/// "parallel for reduction(+:sum) if(n > 0)", or with Fortran's "do".
std::string text_of(const Directive& directive);

/// "for reduction(+:sum)", for within a team that a rewrite starts.
std::string work_sharing_of(const Directive& directive);

/// The same behind `#pragma omp` or `!$omp`.
std::string line_of(const Directive& directive);

/// The tests as one condition. Empty if there are none.
std::string test_of(const Directive& directive);

/// "guarded", and what its reader must know: "observed; assumes that a and b do not overlap".
std::string comment_on(const Directive& directive);

std::string_view name_of(Construct construct);
std::string_view name_of(Evidence evidence);

}  // namespace tbda::openmp
