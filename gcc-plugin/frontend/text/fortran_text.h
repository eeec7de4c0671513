// Finds where lines can go in Fortran.
//
// The compiled code decides whether a loop may have a directive. The text can only object, to what
// gfortran's trees no longer show: PURE, a renamed module variable, `if (.false.) exit`.
#pragma once

#include <map>
#include <set>

#include <span>

#include "gcc-plugin/frontend/text/fortran_statements.h"

namespace tbda::plugin::text {

class FortranText {
 public:
  /// The file must outlive it.
  FortranText(const SourceFile& file, const SourceForm& form)
      : file_(file), fixed_width_(form.fixed_width), statements_(read_statements(file, form)) {}

  /// `procedure` is a line of the statement that opens that.
  LoopReading read_loop(const LoopClues& clues, std::uint32_t procedure) const;

  /// Whether a USE statement with a renaming has the name.
  bool may_rename(std::string_view name) const;

  /// Whether the loop on this line has the name, and no BLOCK in its body may import it.
  bool knows_at_header(std::uint32_t loop, std::string_view name) const;

  /// Whether a BLOCK, an ASSOCIATE or a SELECT that opens behind the line `after`, and holds the
  /// loop, may give the name a meaning of its own.
  bool may_hide(std::uint32_t after, std::uint32_t loop, std::string_view name) const;

  /// Whether the procedure says `%name` ahead of the loop or in it.
  bool selects_component(std::uint32_t procedure, std::uint32_t loop, std::string_view name) const;

  /// Whether the name stands anywhere but in a call, so that it may not be the intrinsic function.
  bool may_redefine(std::string_view intrinsic) const;

  bool has_in_namelist(std::string_view name) const;
  bool has_cray_pointer(std::string_view name) const;

  /// Whether a statement on this line says `p(1:n) => ...`, or calls `c_f_pointer`.
  bool has_remapping(std::uint32_t line) const;

  /// By USE, or as the parent of a submodule.
  struct UsedModule {
    std::string file;  // in which gfortran keeps it
    bool is_whole;     // there is no ONLY
  };
  std::vector<UsedModule> used_modules() const;

  /// What follows each `#define`.
  std::vector<std::string> macro_definitions() const;

  bool is_pure(std::uint32_t procedure) const;
  bool is_recursive(std::uint32_t procedure) const;

  /// Whether the procedure around the loop declares the dummy argument `out` or `inout`.
  bool has_intent_out(std::uint32_t procedure, std::uint32_t loop, std::string_view name) const;

  /// Whether it may be declared `in` on a line from `first` up to `end`.
  bool may_have_intent_in(std::uint32_t first, std::uint32_t end, std::string_view name) const;

  /// Whether the procedure calls it as a subroutine, or has declared it EXTERNAL ahead of the loop.
  bool is_known_as_procedure(std::uint32_t procedure, std::uint32_t loop,
                             std::string_view name) const;

  /// The names that the procedure has used ahead of the loop.
  std::set<std::string_view> names_ahead(std::uint32_t procedure, std::uint32_t loop) const;

  /// Those that it has given a type, and that the loop follows with a parenthesis.
  std::vector<std::string_view> typed_names_with_arguments(std::uint32_t procedure,
                                                           std::uint32_t loop) const;

  /// Their names, and those of the arrays that a procedure's first statements set in the same form.
  std::vector<std::string_view> statement_functions() const;

  /// Whether the loop on this line has the name, or an INCLUDE.
  bool may_have_in_loop(std::uint32_t loop, std::string_view name) const;

  /// Whether a statement of that loop starts with `name(...) =` or `name =`.
  bool assigns_in_loop(std::uint32_t loop, std::string_view name) const;

  /// A comment that -fopenmp would take for code, in a file that knows nothing of OpenMP; or 0.
  std::uint32_t stray_sentinel() const;

  /// Where the statement `x = x op y` on this line starts.
  TextPosition start_of_update(std::uint32_t line) const;

  /// Where the statement `array(..., k) = y` on this line starts, and its `k`. No place unless
  /// another statement can stand before it and have that subscript.
  std::pair<TextPosition, std::string> assignment_to_element(std::uint32_t line,
                                                             const std::string& array) const;

  /// Whether the procedure surely has a SAVE for a variable that is declared on that line.
  bool is_saved(std::uint32_t procedure, std::uint32_t declaration, std::string_view name) const;

  /// Whether it has one in this file, if only under `#if` or behind `!$`.
  bool may_be_saved(std::uint32_t procedure, std::uint32_t declaration,
                    std::string_view name) const;

  /// Whether a procedure that includes this file may get one from it.
  bool may_save_for_includer(std::string_view name) const;

  /// Where it could be given one.
  TextPosition place_for_save(std::uint32_t procedure, std::uint32_t declaration) const;

  bool is_assignment_at(std::uint32_t line) const;
  bool is_forall_at(std::uint32_t line) const;

  bool is_one_statement(std::uint32_t line, std::uint32_t other) const {
    return statement_at(line) == statement_at(other);
  }

  /// Those that put the STOP on this line into a critical section. They have no file yet.
  std::vector<format::AddedLines> lock_for_stop(std::uint32_t line) const;

  /// For each COMMON block, the lines ahead of which `threadprivate` must stand. 0 is one that
  /// cannot have it.
  std::map<std::string, std::vector<std::uint32_t>> places_for_threadprivate() const;

  /// Whether it has an EQUIVALENCE, or a procedure that may be PURE.
  bool may_refuse_threadprivate() const;

  bool has_protected() const;
  bool has_labels() const;

 private:
  using Statements = std::span<const Statement>;

  /// The size of `statements_` if the line has none.
  std::size_t statement_at(std::uint32_t line) const;
  /// Without interface blocks, which have names of their own.
  std::vector<const Statement*> statements_ahead(std::uint32_t procedure, std::uint32_t loop) const;
  std::vector<const Statement*> specification_around(std::uint32_t procedure,
                                                     std::size_t declared) const;
  Statements body_of(std::size_t loop) const;
  Statements statements_of_loop(std::uint32_t loop) const;  // on this line, with its header
  std::string prefix_of(std::uint32_t procedure) const;
  /// Whether the compiler has read all of it, given that it has read that line.
  bool is_sure(const Statement& statement, std::uint32_t compiled) const;
  /// Where a line can follow the statement, and be compiled just if that line of it is; or 0.
  std::uint32_t line_behind(std::size_t at, std::uint32_t compiled) const;
  /// The one on this line, if all paths to it would pass a line before it. Otherwise null.
  const Statement* plain_statement_at(std::uint32_t line) const;
  bool follows_directive(std::size_t statement) const;
  bool has_comment(std::uint32_t first, std::uint32_t last, bool (*test)(std::string_view)) const;
  bool has_jump_out(std::size_t loop) const;
  std::string objection_to(std::size_t loop, std::uint32_t procedure) const;
  void find_extent(std::size_t loop, const LoopClues& clues, format::LoopText& text) const;

  const SourceFile& file_;
  std::size_t fixed_width_;
  std::vector<Statement> statements_;
};

}  // namespace tbda::plugin::text
