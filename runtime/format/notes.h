// What the plugin knows of a function. Events name its loops, references and calls by index.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/format/directives.h"
#include "runtime/format/location.h"
#include "runtime/format/model.h"
#include "runtime/format/openmp.h"
#include "runtime/format/roles.h"

namespace tbda::format {

/// A call of an accessor whose body the plugin copied into the function. It is part of the calling
/// context of what lies in that body, although no event reports it.
struct InlinedCall {
  Location location;
  std::string callee;
  Index parent = none;  // the earlier inlined call whose body holds this one
  TBDA_STORED(location, callee, parent)
};

/// Where in its function a reference or a call stands.
struct Place {
  Location location;
  Index inlined_call = none;  // the innermost
  Index loop = none;          // the innermost
  TBDA_STORED(location, inlined_call, loop)
};

enum class LoopForm : std::uint8_t {
  for_loop,  // also Fortran's counted `do`
  while_loop,
  do_while_loop,
  goto_loop,
  implicit,  // made by the compiler, as for Fortran's array syntax
  last = implicit,
};

struct Loop {
  Location location;
  Index parent = none;  // an earlier loop
  LoopForm form = LoopForm::for_loop;
  std::vector<std::string> inductions;
  LoopShape shape = {};
  OpenMpLoop openmp = {};
  std::uint32_t arithmetic = 0;  // with each iteration; see gcc-plugin/analysis/cost.h
  bool has_fixed_count = false;  // no input can give it more iterations
  TBDA_STORED(location, parent, form, inductions, shape, openmp, arithmetic, has_fixed_count)
};

enum class Storage : std::uint8_t {
  memory,
  scalar,  // in a register: only its carried flow dependences are edges
  hidden,  // the state of a library, such as that of I/O or of `rand`
  last = hidden,
};

struct Reference {
  Place place;
  bool is_write = false;
  Storage storage = Storage::memory;
  std::uint64_t size = 0;  // in bytes; 0 where only the run can tell
  std::string variable;    // empty where the source has no name for it
  Index slot = none;       // of a scalar: the same for all references to one variable
  bool is_step = false;    // it steps an induction variable of its innermost loop
  bool is_volatile = false;
  ReferenceRole role = {};
  std::uint32_t arithmetic = 0;  // with each execution
  ScalarType type = ScalarType::any;
  AccessPath path = {};  // empty where it would tell no more than `variable`
  TBDA_STORED(place, is_write, storage, size, variable, slot, is_step, is_volatile, role,
              arithmetic, type, path)
};

/// A call whose effects the plugin does not know, or an `asm`. An execution of it that does not
/// enter an instrumented callee is opaque.
struct Call {
  Place place;
  std::string callee;  // as in the source; empty for a call through a pointer
  std::string symbol;  // empty for an indirect call and for an asm
  bool is_virtual = false;
  bool in_test = false;   // it stands in the test at the top of its loop
  bool is_const = false;  // declared to depend on its arguments alone
  Reach reach = {};
  std::string object = {};  // the variable that it works on, which names a library's accesses
  TBDA_STORED(place, callee, symbol, is_virtual, in_test, is_const, reach, object)
};

enum class Language : std::uint8_t { c, cxx, fortran, last = fortran };

struct Function {
  std::uint64_t identity = 0;        // equal for the copies of one function in several units
  std::string name;                  // as in the source
  std::vector<std::string> symbols;  // its own first, then its aliases
  Language language = Language::c;
  bool has_thunks = false;  // a virtual call may reach it at another address
  Location location;
  std::vector<SourceFile> files;
  std::vector<InlinedCall> inlined_calls;
  std::vector<Loop> loops;
  std::vector<Reference> references;
  std::vector<Call> calls;
  Index scalar_slots = 0;
  Model model;
  std::vector<Place> memory_calls;  // those that allocate or release heap memory
  std::uint32_t code_lines = 0;     // its own lines that hold a statement
  OpenMpFunction openmp;
  std::uint32_t arithmetic = 0;       // with each call
  std::vector<Directive> directives;  // that its source has
  TBDA_STORED(identity, name, symbols, language, has_thunks, location, files, inlined_calls, loops,
              references, calls, scalar_slots, model, memory_calls, code_lines, openmp, arithmetic,
              directives)
};

struct Unit {
  std::vector<Function> functions;
  TBDA_STORED(functions)
};

}  // namespace tbda::format
