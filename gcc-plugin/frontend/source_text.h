// The text of the unit's source files, each read once.
#pragma once

// clang-format off
#include "gcc-plugin/frontend/text/c_text.h"
#include "gcc-plugin/frontend/text/fortran_text.h"
#include "gcc-plugin/compat/gcc.h"
// clang-format on

namespace tbda::plugin {

class SourceText {
 public:
  /// A file that cannot be read counts as empty.
  static const SourceText& of(const char* file);

  explicit SourceText(const char* file);

  bool is_empty() const { return file_.bytes().empty(); }
  bool holds(std::string_view part) const { return text::contains(file_.bytes(), part); }
  bool has_threadprivate() const { return has_threadprivate_; }
  const text::SourceFile& file() const { return file_; }

  /// Each only in a unit of its language.
  const text::CText& c() const;
  const text::FortranText& fortran() const;

 private:
  text::SourceFile file_;
  bool has_threadprivate_;
  mutable std::optional<text::CText> c_;
  mutable std::optional<text::FortranText> fortran_;
};

/// Whether a constant of the current function may be none with -fopenmp, as in `int threads = 1;`
/// where that build asks how many there are.
bool may_differ_with_openmp();

/// Whether the current function may start threads with OpenMP, or share work among them. A
/// directive in any file of its unit counts, as a macro or an `include` can bring that into the
/// function.
bool has_own_directives();

/// Whether a directive of the current function that this build ignores has a `default` clause ahead
/// of the loop. That would apply to the variables that a patch names.
bool follows_default_clause(location_t loop);

/// What follows the prefix in each of the compiler's options that has it, as a folder follows "-I".
std::vector<std::string> arguments_of_option(std::string_view prefix);

/// Of this unit, by its options or else by its suffix.
bool has_fixed_form();

/// Whether the options allow gfortran's own intrinsics, such as `loc`.
bool allows_gnu_fortran();

/// Whether an operation on real numbers may end the program, as with -ffpe-trap.
bool traps_on_reals();

}  // namespace tbda::plugin
