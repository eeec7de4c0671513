// What the source says about loops, references and calls, as far as verdicts and the census need
// it. The engine reads none of this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/access_path.h"
#include "runtime/format/record.h"

namespace tbda::format {

/// The `variable` of the hidden references that stand for input and output.
inline constexpr const char* io_state = "I/O";
/// That of those that read a clock.
inline constexpr const char* clock_state = "clock()";

enum class Operator : std::uint8_t {
  add,
  multiply,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  last = logical_or,
};

/// What could make the result of a reduction depend on the order of its updates, rounding apart.
enum class UpdateHazard : std::uint8_t {
  nothing,
  not_a_number,     // a NaN would replace the running extremum, and then be replaced
  skipped_operand,  // the running value decides whether code runs that could trap
  last = skipped_operand,
};

/// Where the storage of a reference lies.
enum class Home : std::uint8_t {
  pointee,  // wherever a pointer leads
  local,
  unit,     // a static variable
  program,  // a global that other units can name
  last = program,
};

/// The parameter of its function that an address comes from.
struct Derivation {
  Index parameter = none;
  bool is_direct = false;  // by arithmetic alone, rather than through a pointer in memory
  TBDA_STORED(parameter, is_direct)
};

struct ReferenceRole {
  Home home = Home::pointee;
  Index scope = none;  // of a local: the innermost loop whose text declares it
  bool is_address_taken = false;
  bool is_named_whole = false;  // its variable's name stands for this storage, not for a pointer
  bool is_one_value = false;    // that variable is a scalar
  bool is_release = false;
  // It is the load or the store of `x = x op y`, whose old and new value serve nothing else.
  std::optional<Operator> update;
  // Within an update, it only reads again what the comparison read, as `std::max` does.
  bool is_reread = false;
  bool is_structure = false;  // its variable is one, or an array of them
  bool is_thread_local = false;
  // Its loop has an induction variable only as long as nothing in the loop writes what this reads.
  bool is_step_amount = false;
  UpdateHazard hazard = UpdateHazard::nothing;  // of an update
  Derivation from = {};                         // of a pointee
  bool is_atomic = false;
  // Of a pointee. It tells apart the arrays that the members of one variable lead to.
  std::uint32_t member = 0;
  bool sets_bit_field = false;  // and so leaves the other bits of its bytes as they are
  TBDA_STORED(home, scope, is_address_taken, is_named_whole, is_one_value, is_release, update,
              is_reread, is_structure, is_thread_local, is_step_amount, hazard, from, is_atomic,
              member, sets_bit_field)
};

/// What an argument of a call leads to.
struct Argument {
  std::string variable = {};  // empty for a mere number, and where the source has no name for it
  Home home = Home::pointee;
  Index scope = none;    // of a local
  Derivation from = {};  // of a pointee
  AccessPath path = {};
  TBDA_STORED(variable, home, scope, from, path)
};

/// The memory that a callee could read unseen.
struct Reach {
  std::vector<std::string> variables;  // those whose address it is given
  bool has_pointers = false;           // it is also given pointers that may lead anywhere
  bool is_system = false;              // it knows no name of the program's
  bool has_aggregates = false;         // some of the variables are arrays or structures
  std::vector<Argument> arguments = {};
  TBDA_STORED(variables, has_pointers, is_system, has_aggregates, arguments)
};

/// A scalar in a register that the text of a loop mentions.
struct Register {
  std::string name;
  bool is_local = false;    // the loop's text declares it
  bool is_scratch = false;  // it has writes that no other iteration and no later code can see
  bool is_used_afterwards = false;  // the code after the loop may read what the loop gave it
  bool is_structure = false;        // the register holds a member of it
  TBDA_STORED(name, is_local, is_scratch, is_used_afterwards, is_structure)
};

/// A scalar in a register that a loop only updates.
struct Accumulator {
  std::string name;
  Index slot = none;
  Operator update = Operator::add;
  UpdateHazard hazard = UpdateHazard::nothing;
  TBDA_STORED(name, slot, update, hazard)
};

struct Lines {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  TBDA_STORED(first, last)
};

struct LoopShape {
  // An exit is counted if it depends only on induction variables, and on values that cannot change
  // without a carried dependence.
  bool has_counted_test = false;
  bool has_breaks = false;  // it can be left from within its body
  bool has_counted_breaks = false;
  bool is_classical =
      false;  // its header sets, tests and steps one variable, and nothing else does
  bool is_canonical = false;  // it has the form that OpenMP requires
  std::vector<Register> registers;
  std::vector<Accumulator> accumulators;
  // The body, ascending, in the smallest stretches that no register and no branch ties together.
  std::vector<Lines> stretches;
  TBDA_STORED(has_counted_test, has_breaks, has_counted_breaks, is_classical, is_canonical,
              registers, accumulators, stretches)
};

}  // namespace tbda::format
