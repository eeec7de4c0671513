// The names that a module gives to its users, from the file that gfortran writes for it.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace tbda::plugin::text {

struct ModuleNames {
  std::string source;                           // the file that it was made from
  std::set<std::string, std::less<>> exported;  // without the intrinsics that it merely calls
  std::set<std::string, std::less<>> renamed;   // the old and the new name of each such symbol
  bool has_protected = false;
  bool has_cray_pointer = false;
};

/// `content` is that of a .mod or a .smod file, uncompressed.
ModuleNames read_module(std::string_view content);

}  // namespace tbda::plugin::text
