// The way from a variable to the storage that an access touches.
//
//   g->cells->u[i]     g  *  cells  *  u  *  []
//   mesh.weight(i)     mesh  &  weights  *  []     an inlined accessor, of a `std::vector`
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/format/record.h"

namespace tbda::format {

struct AccessPath {
  static constexpr std::string_view pointer = "*";
  static constexpr std::string_view reference = "&";  // a pointer that the source does not show
  static constexpr std::string_view element = "[]";   // the brackets may hold its subscript

  std::vector<std::string> steps = {};  // a variable, and then names of members and those above
  Index parameter = none;  // the variable is this parameter, with the value that it was given
  TBDA_STORED(steps, parameter)

  static bool is_element(std::string_view step) { return step.starts_with('['); }
  static bool is_indirection(std::string_view step) { return step == pointer || step == reference; }
};

/// Up to its last member: `g->cells->u`, `atoms[].force`, `chunk%tiles(:)%field`.
std::string storage_name(const AccessPath& path, bool is_fortran);

/// With what follows that: `g->cells->u[i]`, `*count`.
std::string value_name(const AccessPath& path, bool is_fortran);

/// A callee's path as its caller would write it, given what the argument for its parameter leads
/// to. Empty if the callee touches only its own copy of the argument.
AccessPath through_argument(const AccessPath& argument, const AccessPath& in_callee);

}  // namespace tbda::format
