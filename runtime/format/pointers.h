// How pointers flow through one function, as constraints for a points-to analysis of the whole
// program. A node stands for a value that may hold pointers. An object is a variable, a function,
// or all that one call allocates.
//
//   p = malloc(n);      address   p  <- object 0
//   mesh->force = p;    store     8 bytes at mesh + 16  <- p
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/format/record.h"

namespace tbda::format {

/// Stands for any pointer that unseen code may hold. What flows into it escapes.
inline constexpr Index outside_node = 0;

struct PointerFlow {
  enum class Kind : std::uint8_t {
    address,  // to = &object `from`
    copy,     // to = from + offset + any multiple of `size`
    load,     // to = one of the `size` bytes at from + offset
    store,    // one of the `size` bytes at to + offset = from
    last = store,
  };
  Kind kind = Kind::copy;
  Index to = 0;
  Index from = 0;
  std::int64_t offset = 0;
  std::int64_t size = 0;  // of a load or a store, 0 for all that follow
  TBDA_STORED(kind, to, from, offset, size)
};

struct PointerObject {
  std::string symbol = {};      // empty unless it is a global
  bool is_public = false;       // a variable that other units can name, and may define
  bool is_allocated = false;    // on the heap
  std::uint64_t size = 0;       // 0 unless it is a constant
  bool is_from_malloc = false;  // or from its kin, or from `new`
  bool may_be_longer = false;   // `extern double a[1]` may stand for any length
  bool has_other_name = false;  // by an alias or an asm label, which other units cannot see
  TBDA_STORED(symbol, is_public, is_allocated, size, is_from_malloc, may_be_longer, has_other_name)
};

inline constexpr std::uint64_t whole_object = UINT64_MAX;

struct PointerCall {
  std::string symbol = {};            // empty if it goes through `target`
  bool is_system = false;             // it knows no name of the program's
  std::vector<Index> arguments = {};  // nodes or none, numbered as in links.h
  Index result = none;
  Index target = none;
  // For each argument, the bytes from there on in which a library may keep or find pointers.
  std::vector<std::uint64_t> reaches = {};
  // The flows say what the library's function does, so it counts only if the program has its own.
  bool is_modelled = false;
  TBDA_STORED(symbol, is_system, arguments, result, target, reaches, is_modelled)
};

struct Pointers {
  Index nodes = 0;  // 0 if an earlier release built the function
  std::vector<PointerObject> objects = {};
  std::vector<PointerFlow> flows = {};
  std::vector<PointerCall> calls = {};
  std::vector<Index> parameters = {};
  Index result = none;
  std::vector<Index> references = {};     // for each, the node of its address or none
  std::vector<std::string> exposed = {};  // the symbols whose addresses unseen code may get
  std::vector<std::string> defined = {};  // the unit's public variables, in one of its functions
  std::vector<Index> reallocated = {};    // the nodes that it gives to `realloc`
  TBDA_STORED(nodes, objects, flows, calls, parameters, result, references, exposed, defined,
              reallocated)
};

}  // namespace tbda::format
