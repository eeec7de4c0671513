// The bytes of a source file, by line and column. Nothing in this folder needs GCC.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gcc-plugin/frontend/text/c_macros.h"
#include "runtime/format/openmp.h"

namespace tbda::plugin::text {

using format::TextPosition;

class SourceFile {
 public:
  explicit SourceFile(std::string bytes);

  std::string_view bytes() const { return bytes_; }
  std::uint32_t line_count() const { return line_starts_.size(); }

  /// Without its end. Past the last line it is empty.
  std::string_view line(std::uint32_t number) const;

  std::size_t offset_of(TextPosition position) const;
  TextPosition position_of(std::size_t offset) const;

 private:
  std::string bytes_;
  std::vector<std::size_t> line_starts_;
};

/// Of a `do concurrent`.
struct ConcurrentIndex {
  std::string name;
  int kind = 0;
};

/// What the compiler knows of a loop, by which its text is found and checked.
struct LoopClues {
  TextPosition keyword;
  std::vector<TextPosition> outer_keywords;  // innermost first
  std::string counter;                       // empty for a range-based `for`
  /// Whether the code from `body` up to `end` is the loop's, and no code of the loop follows.
  std::function<bool(TextPosition body, TextPosition end)> is_extent;
  Macros macros;  // in force at the loop
  std::function<bool(std::string_view name)> is_real;
  std::vector<ConcurrentIndex> indices = {};  // of a whole `do concurrent`, the outermost first
};

inline constexpr const char* real_limit = "its limit is a real number, which OpenMP does not take";

/// How a new header of C differs from the old one.
struct HeaderChanges {
  bool moves_first_part = false;  // ahead of the loop, even if it is empty
  bool moves_steps = false;       // of other variables, behind the body
  bool casts_limit = false;
};

/// Of a variable or a member in a loop.
struct Mention {
  std::string path;       // that leads to it, as "mesh->force"
  format::Stretch place;  // of that; none if other text cannot take it
  bool is_subscripted = false;
  bool is_operand = false;  // of a subscript, a method or a range-based `for`
};
using Mentions = std::map<std::string, std::vector<Mention>>;  // by the last name

struct LoopReading {
  format::LoopText text = {.no_pragma = ""};
  std::string objection;  // a spelling that OpenMP refuses, although the compiled code is in order
  // OpenMP makes these private, even in code that is folded away.
  std::vector<std::string> inner_counters = {};
  // In Fortran, the functions and arrays that one bound has twice with the same arguments.
  std::vector<std::string> repeated_in_bounds = {};
  TextPosition header_end = {};  // in C
  HeaderChanges changes = {};
  Mentions mentions = {};
  bool may_have_lambda = false;
  bool needs_declared_arrays = false;  // in Fortran: no allocatable array can stand in for one
};

std::string lower_case(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace tbda::plugin::text
