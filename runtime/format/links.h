// What ties the model of a loop or a function to the rest of the program. The analyzer, where all
// units meet, uses it to put each callee's model in the place of its call.
//
// Expressions, blocks and arrays are those of the model that the links belong to. A "symbol" names
// one function or variable in the whole program: that of a static says where it is defined.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/format/model.h"

namespace tbda::format {

/// Where the value of an atom comes from: of a parameter, or of data.
struct Origin {
  enum class Kind : std::uint8_t {
    unknown,
    argument,    // number `number` of the call
    global,      // the address of the variable `symbol`, which may be the moved local `number`
    local,       // that of a variable on the stack; of a copy of argument `number`, if that is set
    member,      // that of a variable `number` bytes into a COMMON block or a host's frame
    allocation,  // that of memory which the modelled code allocates
    load,        // what the address holds when the modelled code starts
    element,     // what a load of `size` bytes from the address gives; `number` is 1 if unsigned
    distance,    // the bytes from the second address to the first
    result,      // of the call `number` of the links
    last = result,
  };
  Index atom = 0;
  Kind kind = Kind::unknown;
  bool is_pointer = false;
  std::vector<Index> operands = {};  // earlier expressions: the whole, or the addresses
  std::int64_t number = -1;
  // Of a member, of the scalar that a Fortran dummy argument is, or of a container's elements.
  std::uint64_t size = 0;
  std::string symbol = {};
  bool is_restrict = false;   // only pointers derived from it lead there
  bool is_container = false;  // a load gives the elements of a std::vector or of an allocatable
  Index node = none;          // of a pointer: see pointers.h
  bool is_start = false;      // of an allocation
  // Of an element: source for the Fortran array of one dimension that it is from; and whether each
  // iteration reads it before anything can end the program.
  std::string table = {};
  bool is_read_first = false;
  TBDA_STORED(atom, kind, is_pointer, operands, number, size, symbol, is_restrict, is_container,
              node, is_start, table, is_read_first)
};

/// The address from which an access with this array and row counts its offset.
struct Base {
  Index atom = 0;
  Index array = 0;
  std::vector<Index> row = {};
  TBDA_STORED(atom, array, row)
};

/// What an integer or a pointer in memory holds when a call starts.
struct KnownCell {
  Index address = 0;
  Index value = 0;
  std::uint8_t bits = 64;
  bool is_unsigned = false;
  Index root = none;  // as of a trusted access; none for a constant
  TBDA_STORED(address, value, bits, is_unsigned, root)
};

struct Actual {
  Index value = none;    // none unless it is an integer or a pointer
  bool is_copy = false;  // `value` is the address of a structure that the callee gets a copy of
  // It leads to the descriptor of a Fortran array that may not own its elements, as a POINTER's.
  bool has_foreign_elements = false;
  TBDA_STORED(value, is_copy, has_foreign_elements)
};

// The first arguments of each call are those that the source does not show.
inline constexpr Index static_chain_argument = 0;
inline constexpr Index result_slot_argument = 1;
inline constexpr Index first_argument = 2;

struct ModelledCall {
  Index call = 0;  // of the function
  std::string symbol = {};
  Index block = 0;
  Index position = 0;  // the number of the block's accesses before it
  std::vector<Actual> arguments = {};
  std::vector<KnownCell> cells = {};
  bool is_repeated = false;  // a library calls it any number of times, as qsort does
  TBDA_STORED(call, symbol, block, position, arguments, cells, is_repeated)
};

/// Code that the model does not describe. No proof holds if its block runs.
struct Barrier {
  Index block = 0;
  std::string reason = {};  // to follow "it"
  Index call = none;        // one of these tells whether a run has come to it
  Index reference = none;
  Index condition = none;   // if there is one, the code runs only where it holds
  std::string unless = {};  // source for a test that keeps the loop from it
  TBDA_STORED(block, reason, call, reference, condition, unless)
};

/// In a valid program the expression is not negative wherever the block runs.
struct Bound {
  Index block = 0;
  Index expression = 0;
  TBDA_STORED(block, expression)
};

/// Whole lines that a patch puts into a file, perhaps far from the loop that needs them.
struct AddedLines {
  SourceFile file = {};
  std::uint32_t line = 0;  // they go ahead of this place
  std::uint32_t column = 1;
  std::vector<std::string> lines = {};
  bool closes = false;  // they belong to what ends there
  TBDA_STORED(file, line, column, lines, closes)
};

/// The code from which there is no way back, which the model leaves out.
struct Endings {
  bool may_abort = false;
  bool may_exit = false;  // which runs the program's destructors
  bool may_throw = false;
  std::vector<std::string> callees = {};  // the symbols of those that are no library's
  // What that code may read, besides its function's own variables.
  std::vector<std::string> globals = {};
  bool follows_pointers = false;
  std::vector<AddedLines> locks = {};  // which let only one thread run a STOP
  bool reads_aggregates = false;       // arrays or structures, or whatever a pointer leads to
  TBDA_STORED(may_abort, may_exit, may_throw, callees, globals, follows_pointers, locks,
              reads_aggregates)

  bool has_any() const { return may_abort || may_exit || may_throw || !callees.empty(); }
  void add(const Endings& more) {
    may_abort |= more.may_abort;
    may_exit |= more.may_exit;
    may_throw |= more.may_throw;
    follows_pointers |= more.follows_pointers;
    reads_aggregates |= more.reads_aggregates;
    globals.insert(globals.end(), more.globals.begin(), more.globals.end());
    locks.insert(locks.end(), more.locks.begin(), more.locks.end());
    callees.insert(callees.end(), more.callees.begin(), more.callees.end());
  }
};

/// When the block starts, the iteration or the call has written all of these bytes.
struct Fill {
  Index block = 0;
  Index address = 0;  // once the callees are in place, an offset into `array`
  Index size = 0;
  Index array = none;
  TBDA_STORED(block, address, size)
};

/// Data that is read from an array of integers or of pointers.
struct Lookup {
  Index atom = 0;
  Index array = 0;
  Index offset = 0;
  int bytes = 0;
  bool is_unsigned = false;
  std::string table = {};  // these two as in `Origin`
  bool is_read_first = false;
  Index rows = none;  // the array of which a pointer leads to a row
};

struct Links {
  std::vector<Origin> origins = {};
  std::vector<Base> bases = {};
  std::vector<ModelledCall> calls = {};  // in the order of the text
  std::vector<Barrier> barriers = {};
  std::vector<Bound> bounds = {};
  std::vector<Index> escapes = {};  // addresses that it stores, compares or turns into numbers
  Endings endings = {};
  std::vector<Fill> fills = {};
  bool has_vector_mathematics = false;  // which rounds otherwise than the scalar function
  bool uses_allocator = false;
  bool may_add_stores = false;       // GCC may, as it is built with -fallow-store-data-races
  std::vector<Lookup> lookups = {};  // not stored: the analyzer finds them
  // The symbols that the model and the endings take for the library's functions.
  std::vector<std::string> library_calls = {};
  TBDA_STORED(origins, bases, calls, barriers, bounds, escapes, endings, fills,
              has_vector_mathematics, uses_allocator, may_add_stores, library_calls)
};

/// What a call of a function does. The model is of the whole body, and its first block opens no
/// loop. It has no blocks if the function never returns.
struct Summary {
  std::string no_model = "was built by an earlier release of TBDA";  // to follow "which"
  Region model = {};
  Links links = {};
  std::vector<Index> returns = {};  // blocks
  Index result = none;
  std::uint64_t frame_bytes = 0;
  TBDA_STORED(no_model, model, links, returns, result, frame_bytes)
};

/// The kinds of scalar that strict aliasing keeps apart.
enum class ScalarType : std::uint8_t {
  any,
  aggregate,  // which may hold any too
  other,
  integer_16,
  integer_32,
  integer_64,
  real_32,
  real_64,
  pointer,
  descriptor,  // a member of gfortran's record of an array
  last = descriptor,
};

}  // namespace tbda::format
