// Finds where lines can go in C and C++.
//
// The compiled code decides whether a loop may have a directive. The text can only object, to what
// compiling erases: `int i{0}`, a discarded `return`, a pragma that was ignored.
#pragma once

#include "gcc-plugin/frontend/text/c_tokens.h"
#include "gcc-plugin/frontend/text/source_file.h"

namespace tbda::plugin::text {

class CText {
 public:
  /// The file must outlive it.
  explicit CText(const SourceFile& file) : file_(file), tokens_(tokenize(file.bytes())) {}

  LoopReading read_loop(const LoopClues& clues) const;

  /// Where the statement `x op= y` or `x++` starts, given the position of its operator.
  TextPosition start_of_update(TextPosition operation, const Macros& macros) const;

  /// Just past the only declaration of the static variable whose name is there, if `threadprivate`
  /// can follow it.
  TextPosition end_of_declaration(std::string_view name, TextPosition position, bool is_in_function,
                                  bool may_have_value) const;

  /// Whether the lambda that starts there says so itself.
  bool is_declared_constexpr(TextPosition lambda) const;

  /// Whether the name follows a `::` anywhere.
  bool qualifies(std::string_view name) const;

 private:
  /// The size of `tokens_` if none starts there.
  std::size_t token_index(TextPosition position) const;
  TextPosition start_of(std::size_t token) const;
  TextPosition end_of(std::size_t token) const;

  /// The last token before this one that is no preprocessor line, or the size of `tokens_`.
  std::size_t previous(std::size_t token) const;
  std::size_t opening_of(std::size_t closing) const;
  bool starts_statement(std::size_t token) const;
  bool follows_directive(std::size_t keyword) const;
  // `expanded` is the whole loop, without macros.
  std::string objection_to_pragma(std::size_t keyword, Tokens expanded, const Macros& macros) const;
  void find_extent(std::size_t keyword, Tokens expanded, const LoopClues& clues,
                   format::LoopText& text) const;
  /// Gives the reading a header that OpenMP takes, if it can.
  bool respell(std::size_t keyword, const LoopClues& clues, LoopReading& reading) const;

  const SourceFile& file_;
  std::vector<std::string_view> tokens_;
};

}  // namespace tbda::plugin::text
