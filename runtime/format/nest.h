// What the plugin and the planner tell each other about a loop nest that may get a new schedule.
// No file stores these, so they have no version.
//
// The plugin sends a `Request`: the nest's affine model, and its statements. The planner answers
// with a `Plan`, a small program that says in which order to run them:
//
//     for (i = 0; i < n; i++)            fetch n, a;  require n >= 16
//       for (j = 0; j < n; j++)          loop c0 from 0 to n - 1
//         a[j * n + i] *= 2;               loop c1 from 0 to n - 1, independent
//                                            run statement 0 at a + 8*n*c0 + 8*c1
//
// A loop that has no exact model may still go to threads as it is. The request for such a **whole
// loop** has no statements, and its plan is only a test.
#pragma once

#include <string>
#include <string_view>

#include "runtime/format/profile.h"

namespace tbda::format::nest {

/// A value that passes in a register from one statement to another.
struct Scalar {
  std::uint32_t size = 0;
  bool is_pinned = false;  // code outside the nest sets or reads it, so it is one variable
  TBDA_STORED(size, is_pinned)
};

/// Its **operands** are numbered in this order: scalars read, references, scalars written.
struct Statement {
  Index block = 0;
  std::vector<Index> values = {};  // the expressions that it computes with
  std::vector<Index> scalars_read = {};
  std::vector<Index> references = {};  // in the order in which it makes them
  std::vector<Index> scalars_written = {};
  std::uint32_t arithmetic = 0;  // as in `Loop`
  std::uint32_t latency = 0;     // of its longest chain of operations, in cycles
  bool is_vectorisable = true;
  bool may_reassociate = false;  // GCC would vectorise a reduction of it
  TBDA_STORED(block, values, scalars_read, references, scalars_written, arithmetic, latency,
              is_vectorisable, may_reassociate)
};

/// How the plugin comes by a parameter ahead of the nest.
struct Fetch {
  std::vector<Index> values = {};  // the expressions that it needs, over earlier parameters
  std::vector<Index> blocks;       // unless empty, it may trap if the nest comes to none of these
  std::int64_t expected = 0;       // unless 0, the value for which to specialise the code
  std::optional<Interval> seen = {};  // its values in the profile
  TBDA_STORED(values, blocks, expected, seen)
};

struct Options {
  std::uint32_t vector_bytes = 0;
  bool uses_threads = false;
  bool ignores_cost = false;  // and takes tiny tiles, so that tiny inputs test them
  TBDA_STORED(vector_bytes, uses_threads, ignores_cost)
};

struct WholeLoop {
  std::int64_t least_trips = 0;            // for threads to pay; 0 if it is no such request
  std::vector<Index> private_arrays = {};  // each iteration has its own
  TBDA_STORED(least_trips, private_arrays)
};

struct Request {
  Function function;  // only its loops' parents, and its references
  Region region;
  std::vector<Fetch> fetches;                          // by parameter
  std::vector<std::vector<std::int64_t>> multipliers;  // by reference, as in `Access`
  std::vector<Scalar> scalars;
  std::vector<Statement> statements;  // in the order of the text
  std::vector<double> iterations;     // by loop: those of a profiled invocation
  // A store may hit what a parameter is loaded from, so until the arrays are known to be apart the
  // model holds only for the first iteration of each loop.
  bool doubts_later_iterations = false;
  Options options;
  WholeLoop whole;
  TBDA_STORED(function, region, fetches, multipliers, scalars, statements, iterations,
              doubts_later_iterations, options, whole)
};

/// The **variables** of a plan are the parameters, then the addresses of the scalars, then its own.
/// A formula is an `Expression` whose `parameter` means a variable.
enum class Action : std::uint8_t {
  require,   // formulas[0], or else the original nest runs. No statement has run before
  fetch,     // parameter `target`, from these formulas
  allocate,  // formulas[0] bytes to variable `target` until the end, or else as `require`
  set,       // variable `target` to formulas[0]
  branch,    // to `body` if formulas[0], and else to `otherwise`
  loop,      // variable `target` from formulas[0] up to formulas[1], by `number`
  share,     // formulas[0] iterations of formulas[1] cycles among threads, each of which runs
             // `body` with the first and last of a stretch in the variables `target` and `number`
  run,       // statement `target`; the formulas are its values, and then its operands' addresses
  load,      // registers[0] from formulas[0], as operand `number` of statement `target`
  store,     // likewise
  last = store,
};

enum class LoopHint : std::uint8_t {
  none,
  independent,  // its iterations may run in the lanes of a vector
  scalar,       // not worth vectorising
  rare,         // nor does it run long
  uneven,       // a shared loop whose iterations differ in length
  last = uneven,
};

struct Step {
  Action action = Action::run;
  Index target = none;
  std::vector<Index> formulas = {};
  std::vector<Step> body = {};
  std::vector<Step> otherwise = {};
  std::int64_t number = 0;
  LoopHint hint = LoopHint::none;
  std::vector<Index> registers = {};  // unless empty, these stand in for a statement's operands
  std::uint32_t lanes = 0;            // of an independent loop's vectors
  TBDA_STORED(action, target, formulas, body, otherwise, number, hint, registers, lanes)
};

using Steps = std::vector<Step>;

/// Two arrays, or one and itself, in which two iterations may conflict although the test passes.
struct Doubt {
  Index first = 0;
  Index second = 0;
  TBDA_STORED(first, second)
};

struct Plan {
  std::string obstacle = {};  // unless empty, why there is no plan; it follows "because"
  bool is_modelled = false;   // then the loops within the nest would fare no better
  std::string changes = {};   // for people, as is the next
  std::string tests = {};
  double gain = 1;  // as the cost model expects it, on one core
  std::vector<Expression> formulas = {};
  Steps steps = {};
  bool is_for_large_data = false;  // the original nest still runs on what fits the cache
  // Of a whole loop:
  Index trips = none;  // a formula for how often it comes to the end of its body
  std::vector<Doubt> doubts = {};
  TBDA_STORED(obstacle, is_modelled, changes, tests, gain, formulas, steps, is_for_large_data,
              trips, doubts)
};

std::string encode(const Request& request);
std::string encode(const Plan& plan);

// These throw `Damaged`.
Request decode_request(std::string_view bytes);
Plan decode_plan(std::string_view bytes);

}  // namespace tbda::format::nest
