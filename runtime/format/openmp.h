// What the plugin knows of a loop that an OpenMP directive would have to be right for. All of it
// comes from the code, and none from a run.
//
// A "reason" here is a clause for people, such as "a jump can leave it". Empty means no objection.
// "Source" is an expression in the loop's language that is valid just ahead of the loop. Empty
// means that there is none.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/links.h"
#include "runtime/format/pointers.h"
#include "runtime/format/roles.h"

namespace tbda::format {

/// In the file of the loop or the function. The column counts bytes from 1.
struct TextPosition {
  std::uint32_t line = 0;  // 0 if there is no such place
  std::uint32_t column = 0;
  explicit operator bool() const { return line != 0; }
  TBDA_STORED(line, column)
};

/// Other text for a part of a loop, such as a new label for its copy in Fortran.
struct Renaming {
  TextPosition begin = {};
  std::uint32_t length = 0;
  std::string text = {};
  TBDA_STORED(begin, length, text)
};

struct Stretch {
  TextPosition begin = {};
  TextPosition end = {};  // just past it
  TBDA_STORED(begin, end)
};

/// What takes the place of a header that OpenMP refuses. The loop's other notes are of the result.
struct NewHeader {
  std::vector<std::string> lines = {};    // none if the loop keeps its own
  std::vector<std::string> setup = {};    // opens a block around it: in C, ahead of any test
  std::vector<std::string> closing = {};  // follows the loop's text
  std::vector<Stretch> dropped = {};      // the old header, and then a step that was in the body
  TBDA_STORED(lines, setup, closing, dropped)
};

/// Where a patch can put its lines.
struct LoopText {
  std::string no_pragma =
      "its program was built by an earlier release of TBDA";  // the reason why no line can go
                                                              // before it
  TextPosition begin = {};
  TextPosition end = {};  // just past it, if a copy of the text between would be the same loop
  // Where each iteration starts and ends: within the braces, or around the only statement.
  TextPosition body_begin = {};
  TextPosition body_end = {};
  bool has_braces = false;
  bool is_substatement = false;          // of an `if` or a loop without braces
  bool is_whole_body = false;            // of the loop around it, whose counter its header lacks
  std::vector<Renaming> renamings = {};  // in the order of the text
  std::vector<std::string> header_names = {};  // all that its header has, without macros
  NewHeader new_header = {};
  TBDA_STORED(no_pragma, begin, end, body_begin, body_end, has_braces, is_substatement,
              is_whole_body, renamings, header_names, new_header)
};

struct IntegerType {
  std::uint8_t bits = 64;
  bool is_unsigned = false;
  bool wraps = false;  // otherwise no valid program overflows it
  TBDA_STORED(bits, is_unsigned, wraps)
};

enum class Relation : std::uint8_t { exclusive, inclusive, unequal, last = unequal };

/// `for (counter = first; counter relation limit; counter += step)`. A pointer's `first` is 0, and
/// its `limit` a number of bytes.
struct LoopHeader {
  Index counter = none;  // among the variables, unless the header declares it
  std::string name = {};
  Index first = 0;  // these three are expressions of the model
  Index limit = 0;
  Index step = 0;
  bool rises = true;
  Relation relation = Relation::exclusive;
  IntegerType type = {};
  IntegerType compared_as = {};
  bool is_pointer = false;
  bool is_precounted = false;  // gfortran counts its iterations in the counter's type
  std::string doubt = {};      // why these do not describe it fully
  TBDA_STORED(counter, name, first, limit, step, rises, relation, type, compared_as, is_pointer,
              is_precounted, doubt)
};

/// How the iterations use a variable.
enum class Use : std::uint8_t {
  elements,    // only the model can tell: it is an array or a structure, or a callee gets it
  counter,     // the header steps it
  stepped,     // each iteration adds `step`
  updated,     // it is only combined with other values by `update`
  always_set,  // each iteration sets it, and reads only what it has set
  partly_set,  // the same, but some iterations leave it alone
  passed_on,   // an iteration may read what an earlier one wrote
  last = passed_on,
};

/// A member of a structure, which the loop only combines with other values.
struct UpdatedMember {
  std::string item = {};  // source
  Operator update = Operator::add;
  // These are as for a variable.
  std::string precondition = {};
  std::string doubt = {};
  std::string type_keyword = {};
  bool is_real = false;
  TBDA_STORED(item, update, precondition, doubt, type_keyword, is_real)
};

/// A variable from outside the loop that the loop may write.
struct LoopVariable {
  std::string name = {};
  std::string item = {};  // source, for a clause
  Use use = Use::elements;
  bool is_live_out = false;  // the code after the loop may read what the loop leaves in it
  bool is_scalar = false;
  bool is_structure = false;
  std::string step = {};  // source
  std::optional<Operator> update = {};
  // A clause that reads or writes it gives the serial result only if `precondition`, in source,
  // holds before the loop; and only if `doubt` is true, which nothing can test.
  std::string precondition = {};
  std::string doubt = {};
  std::string no_copy = {};  // the reasons against each kind of clause
  std::string no_reduction = {};
  std::string no_conditional = {};
  std::uint64_t bytes = 0;  // that a copy takes of a stack, unless that is `size`
  std::string size = {};    // source
  bool is_real = false;
  bool is_logical = false;             // Fortran spells the operators of these differently
  std::string copy_precondition = {};  // source: without it, GCC's copies of it are wrong
  // It is passed by reference, and may be a constant unless the loop has an iteration.
  bool may_be_constant = false;
  // Where Fortran can declare another like it: "real", and the number of its subscripts.
  std::string type_keyword = {};
  std::uint8_t rank = 0;
  // The variable, perhaps this one, whose new minimum or maximum is all that ever sets it.
  Index extremum = none;
  bool is_referent = false;                 // what it stands for may be part of something larger
  bool may_be_pointed_to = false;           // from before the loop
  std::vector<UpdatedMember> members = {};  // if there are any, the loop writes no other
  bool may_stay_constant = false;           // as `may_be_constant`, even if the loop has iterations
  // Not stored. Of a callee's `MovedLocal`, which is private unless a patch saves it.
  std::optional<std::pair<Index, Index>> moved_local = {};  // the function, and which of its
  bool is_threadprivate = false;                            // not stored: a patch declares it so
  TBDA_STORED(name, item, use, is_live_out, is_scalar, is_structure, step, update, precondition,
              doubt, no_copy, no_reduction, no_conditional, bytes, size, is_real, is_logical,
              copy_precondition, may_be_constant, type_keyword, rank, extremum, is_referent,
              may_be_pointed_to, members, may_stay_constant)
};

/// The function has read a pointer ahead of the loop, so that was set and not yet freed.
struct Sighting {
  std::string test = {};  // source: it has done so if this holds; empty for always
  // What may have freed it since: calls and references of the function, and `realloc`.
  std::vector<Index> calls = {};
  std::vector<Index> releases = {};
  bool may_move = false;
  TBDA_STORED(test, calls, releases, may_move)
};

/// The one path, as `mesh->force`, by which the loop's text comes to an array. A patch can put a
/// thread's own storage in its place.
struct Handle {
  enum class Kind : std::uint8_t {
    absent,
    array,  // of C, as the next two
    pointer,
    vector,
    component,  // an allocatable one of Fortran
    last = component,
  };
  Kind kind = Kind::absent;
  std::string path = {};  // source
  std::string stand_in = {};
  std::vector<Renaming> mentions = {};  // none if the stand-in hides the only name of the path
  std::uint64_t element_size = 0;       // 0 unless it is a constant
  bool is_readable = false;             // ahead of the loop, even if that never comes to it
  bool is_dead_after = false;           // no code after the loop reads its elements
  bool can_ask_allocator = false;       // a patch can declare `malloc_usable_size` here
  std::optional<Sighting> sighting = {};
  // Not stored. What a pointer leads to, with the calls that the program has today.
  std::uint64_t most_bytes = 0;  // 0 unless all of those objects have constant sizes
  bool starts_allocation = false;
  bool is_alive = false;  // nothing can have freed it since the sighting
  TBDA_STORED(kind, path, stand_in, mentions, element_size, is_readable, is_dead_after,
              can_ask_allocator, sighting)
};

/// Where an array of the loop's model lies.
struct LoopArray {
  bool is_local = false;      // each iteration has its own
  bool is_in_header = false;  // the header reads it
  bool is_container = false;  // it shares no bytes with another such, unless they are the same
  Index variable = none;      // whose storage it is
  std::string begin = {};     // source for the addresses that no valid access goes beyond
  std::string end = {};
  std::string precondition = {};  // of those two
  std::string pointer = {};       // source for an array section, if a clause can take one
  std::uint64_t element_size = 0;
  ScalarType element_type = ScalarType::any;  // as its variable or `pointer` is declared
  std::vector<Index> separate = {};  // the arrays that lie in other objects, whatever the offsets
  // Source for its variable. The next two are as in `LoopVariable`.
  std::string item = {};
  std::string type_keyword = {};
  std::uint8_t rank = 0;
  bool is_reached_by_address = false;  // by a pointer that may have been taken in another thread
  Handle handle = {};
  bool is_counter = false;
  TBDA_STORED(is_local, is_in_header, is_container, variable, begin, end, precondition, pointer,
              element_size, element_type, separate, item, type_keyword, rank, is_reached_by_address,
              handle, is_counter)
};

/// A statement of the form `x op= y`, before which `#pragma omp atomic` can stand.
struct AtomicUpdate {
  Index reference = 0;  // its write
  TextPosition begin = {};
  Index callee = none;  // not stored: in a directive, the function that has it, if that is another
  TBDA_STORED(reference, begin)
};

struct OpenMpLoop {
  std::string no_directive = "its program was built by an earlier release of TBDA";
  LoopText text = {};
  LoopHeader header = {};
  std::vector<LoopVariable> variables = {};
  // The loop alone. Its parameters are the values at its start, even those of the loops around it.
  // With a `no_model` it holds only the header's expressions.
  Region model = {};
  std::string no_model = {};
  std::vector<LoopArray> arrays = {};  // for each array of the model
  std::vector<AtomicUpdate> updates = {};
  std::uint64_t local_bytes = 0;  // of the variables that an iteration declares
  bool has_floating_point = false;
  bool calls_library = false;  // which may set `errno`, or read the thread's locale
  bool may_reenter = false;    // it can start again before its function returns
  bool names_globals = false;
  bool may_skip_end = false;  // a jump may pass over the end of its body
  std::vector<std::string> hidden_intrinsics =
      {};  // of Fortran, whose names may mean something else
  Links links = {};
  std::string no_observed = {};  // the reason against any directive that does not rest on the model
  std::vector<std::string> idle = {};  // in a template, the local numbers that it leaves alone
  TBDA_STORED(no_directive, text, header, variables, model, no_model, arrays, updates, local_bytes,
              has_floating_point, calls_library, may_reenter, names_globals, may_skip_end,
              hidden_intrinsics, links, no_observed, idle)

  /// For where some of the code would go on using the original of the array. `reason` gets its
  /// name.
  template <class Reason>
  void forbid_copies(Index index, const Reason& reason) {
    LoopArray& array = arrays[index];
    array.pointer.clear();
    array.handle = {};
    if (array.variable == none) return;
    LoopVariable& variable = variables[array.variable];
    variable.no_copy = variable.no_reduction = reason(variable.name);
  }
};

/// Storage that gfortran keeps off the stack unless it is given -fopenmp.
struct MovedLocal {
  std::string name = {};  // empty for a temporary
  std::uint64_t bytes = 0;
  TextPosition save_at = {};  // where a SAVE statement would keep it off
  TBDA_STORED(name, bytes, save_at)
};

/// How one unit would make a variable or a COMMON block `threadprivate`.
struct ThreadDeclaration {
  std::string symbol = {};
  std::string common = {};             // the name of the block
  std::vector<AddedLines> lines = {};  // none if it cannot
  TBDA_STORED(symbol, common, lines)
};

/// A loop in a header, of a template or in C, of which the unit has an instance that it never uses.
struct DroppedLoop {
  std::uint64_t checksum = 0;  // of its file
  std::uint32_t line = 0;
  TBDA_STORED(checksum, line)
};

/// The macros of C that could replace a word which a patch writes at some loops of a file.
struct LoopMacros {
  std::uint64_t checksum = 0;  // of the file
  std::vector<std::uint32_t> lines = {};
  std::vector<std::string> names = {};  // that of one with parameters ends in "("
  TBDA_STORED(checksum, lines, names)
};

/// What a function means for the directives of the whole program.
struct OpenMpFunction {
  bool is_fixed_form = false;
  std::string floating_environment = {};  // the function with which it changes or reads that
  bool depends_on_library_state = false;  // on `errno` as a loop may leave it, or on its locale
  bool has_threadprivate = false;  // its source does, which counts once it is built with OpenMP
  std::vector<MovedLocal> moved_locals = {};
  std::string no_build = {};    // the reason why -fopenmp would break its file
  bool starts_threads = false;  // it does, or a directive in its file will
  bool forks =
      false;  // and goes on in the child, where libgomp would wait for threads that are gone
  bool catches = false;       // an exception
  bool runs_at_exit = false;  // it registers a handler or a destructor, or is one
  // As in links.h. If `is_replaceable`, the program may have been linked with another definition.
  std::vector<std::string> symbols = {};
  bool is_public = false;
  bool is_replaceable = false;
  bool is_inline = false;  // all definitions mean the same
  bool is_system = false;
  Summary summary = {};
  Pointers pointers = {};
  std::vector<AtomicUpdate> updates = {};  // in its own file
  // Of its unit, in one function of that.
  std::vector<ThreadDeclaration> thread_declarations = {};
  std::vector<DroppedLoop> dropped_loops = {};
  std::vector<LoopMacros> loop_macros = {};
  TBDA_STORED(is_fixed_form, floating_environment, depends_on_library_state, has_threadprivate,
              moved_locals, no_build, starts_threads, forks, catches, runs_at_exit, symbols,
              is_public, is_replaceable, is_inline, is_system, summary, pointers, updates,
              thread_declarations, dropped_loops, loop_macros)
};

}  // namespace tbda::format
