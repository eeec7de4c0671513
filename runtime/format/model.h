// The affine model of a function's loops, as plain data.
//
// A loop's depth is the number of loops of its region around it. Its iterations count from 0.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/format/location.h"

namespace tbda::format {

inline constexpr std::int64_t max_region_depth = 12;

/// In a Fortran array, different subscripts are different elements whatever these values are.
enum class LayoutRole : std::uint8_t { other, stride, origin, last = origin };

/// A value that stays the same during one execution of a region.
struct Parameter {
  std::string name;
  bool is_base = false;    // an address: a run keeps its range, but leaves it out of the tuples
  std::uint8_t bits = 64;  // of its type
  bool is_unsigned = false;
  // The rest is known only in the model of a single loop: see openmp.h.
  std::string source = {};        // of a base, its address as an integer
  std::vector<Index> loads = {};  // unless empty, `source` is safe only if one of these will run
  bool is_not_negative = false;
  LayoutRole layout = LayoutRole::other;
  std::int64_t declared_value = 0;  // of the size of a row, which a macro may change
  std::string readable_if =
      {};  // source; unless empty, `source` is safe only if this holds, or as above
  TBDA_STORED(name, is_base, bits, is_unsigned, source, loads, is_not_negative, layout,
              declared_value, readable_if)

  bool may_trap() const { return !loads.empty() || !readable_if.empty(); }
};

/// `a`, `b` and `c` are an expression's operands. A truth is 0 or 1.
enum class Opcode : std::uint8_t {
  sum,              // value + factors[0] * a + factors[1] * b + ...
  parameter,        // number `value`
  iteration,        // of the loop at depth `value`
  data,             // unknown, but fixed while the outer `value` loops stand still; 0..a if given
  product,          // a * b
  floor_quotient,   // a / value, rounded down
  quotient,         // a / value, rounded towards zero
  minimum,          // of a and b
  maximum,          // of a and b
  wrap_signed,      // a, reduced to `value` bits
  wrap_unsigned,    // a, reduced to `value` bits
  is_not_negative,  // a >= 0
  is_zero,          // a == 0
  select,           // a ? b : c
  first_failure,    // the first iteration of the loop at depth `value` in which a is false
  last = first_failure,
};

/// An integer of unlimited size.
struct Expression {
  Opcode op = Opcode::sum;
  std::int64_t value = 0;
  std::vector<Index> operands = {};  // earlier expressions
  std::vector<std::int64_t> factors = {};
  TBDA_STORED(op, value, operands, factors)
};

/// What gfortran's strides in an array's offsets say.
enum class Indexing : std::uint8_t {
  from_origin,    // each subscript is within its bounds, if the offset has the array's origin
  by_subscripts,  // also if no offset has it
  linear,         // nothing
};

/// What the accesses from one base address touch, or a scalar in a register.
struct Array {
  std::string name;
  Index base = none;            // the parameter that holds its address, if one does
  bool is_pointer = false;      // rather than a variable's own storage
  bool is_argument = false;     // the pointer is a parameter of the function
  Index row_levels = 0;         // the subscripts that select a row, each with a base of its own
  std::vector<Index> overlaps;  // the arrays that may share bytes with it, ascending
  // The rest is not stored: the analyzer finds it for the model of a single loop.
  Indexing indexing = Indexing::from_origin;
  bool starts_object = false;   // two such share no bytes, unless their bases are equal
  bool are_rows_apart = false;  // each is a container of its own
  TBDA_STORED(name, base, is_pointer, is_argument, row_levels, overlaps)
};

struct Access {
  Index reference = none;  // none for the end of the array's life
  Index array = 0;
  std::vector<Index> row;   // an expression for each level
  Index offset = 0;         // an expression, in bytes
  Index size = 0;           // likewise
  bool is_trusted = false;  // expressions use what it reads, as if no other array overwrote that
  Index root =
      0;  // a trusted value follows only the stores that derive their addresses as its load does
  // Not stored. Once callees stand in the place of their calls, these are numbered in the order of
  // the text, from 1. The access belongs to the call `frame`, and its trust ends with that call,
  // whose last callee is `last_frame`.
  Index frame = 0;
  Index last_frame = none;
  // Not stored either. The bytes by which the source multiplies the variables in its address.
  std::vector<std::int64_t> multipliers = {};
  TBDA_STORED(reference, array, row, offset, size, is_trusted, root)
};

/// A way into a block, other than from the end of an iteration.
struct Branch {
  Index from = 0;       // an earlier block
  Index condition = 0;  // an expression
  TBDA_STORED(from, condition)
};

/// Code that runs from start to end. The blocks of a loop are consecutive, and its first block
/// opens every iteration.
struct Block {
  Index loop = none;  // the innermost, in the function; none outside the region's loops
  std::vector<Branch> branches;
  Index twin = none;     // an earlier block of the same loop that runs exactly when this one does
  bool repeats = false;  // the next iteration of its loop follows it
  std::vector<Access> accesses;
  std::vector<Index> inputs;  // earlier blocks, from which it takes data in registers
  TBDA_STORED(loop, branches, twin, repeats, accesses, inputs)
};

enum class GccAnswer : std::uint8_t { independent, distance, unknown, last = unknown };

/// What GCC's own dependence test says of two references, of which one is a write.
struct GccPair {
  Index first = 0;
  Index second = 0;  // no less than `first`
  Index loop = 0;    // the outermost loop of the nest that it was asked about
  GccAnswer answer = GccAnswer::unknown;
  std::vector<std::vector<std::int64_t>> distances;  // from `loop` inwards
  TBDA_STORED(first, second, loop, answer, distances)
};

/// A single-entry stretch of a function that holds loops and has a model. Regions do not nest.
struct Region {
  std::vector<Parameter> parameters;
  std::vector<Expression> expressions;
  std::vector<Array> arrays;
  std::vector<Block> blocks;       // in an order in which they can run; the first opens a loop
  std::vector<GccPair> gcc_pairs;  // GCC has not analysed the others
  TBDA_STORED(parameters, expressions, arrays, blocks, gcc_pairs)
};

/// Why a loop lies in no region.
struct Obstacle {
  Index loop = 0;
  Location location;
  std::string reason;
  TBDA_STORED(loop, location, reason)
};

struct Model {
  std::vector<Region> regions;
  std::vector<Obstacle> obstacles;
  TBDA_STORED(regions, obstacles)
};

}  // namespace tbda::format
