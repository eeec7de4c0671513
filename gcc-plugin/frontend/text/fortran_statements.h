// Just enough of Fortran's two source forms to find its statements and the ends of its loops.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gcc-plugin/frontend/text/source_file.h"

namespace tbda::plugin::text {

struct Statement {
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  int label = 0;
  std::string text = {};      // in lower case, without blanks, comments and the content of strings
  bool shares_line = false;   // with another, a `D`, or a comment of C that goes beyond that line
  std::string spelling = {};  // the text in its own case, on which a macro depends
  // The name of the construct that it opens. Like the label, that is no part of the text.
  std::string construct = {};
  std::string construct_spelling = {};
  // Of a `do`:
  std::string control = {};  // what follows the keyword and the label, if it is counted
  bool is_concurrent = false;
  int end_label = 0;
  std::size_t end = 0;  // the statement that ends it; 0 for any other
};

struct SourceForm {
  std::size_t fixed_width = 0;  // the last column of fixed form, or 0 for free form
  bool is_preprocessed = false;
  /// The file that an `#include` names, or null.
  std::function<const SourceFile*(std::string_view)> included = {};
  bool compiles_d_lines = false;  // those of fixed form with a `D` in the first column
};

/// What an `#include` adds to a statement counts as standing on the line of that.
std::vector<Statement> read_statements(const SourceFile& text, const SourceForm& form);

/// Past the parenthesis that closes the first one.
std::string_view after_group(std::string_view text);

/// What a logical `if` would do, or else the statement itself.
std::string_view action_of(const Statement& statement);

/// The names in a statement's text.
std::vector<std::string_view> names_in(std::string_view text);

/// 1 for a parenthesis or a square bracket that opens, -1 for one that closes, and else 0.
inline int nesting_of(char c) {
  return (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0);
}

/// With all brackets emptied.
std::string without_groups(std::string_view text);

/// Without blanks, the name that one sets may look like any keyword.
bool is_assignment(std::string_view action);

/// Whether a statement or an action starts with the keyword, and not with a variable of such a
/// name.
bool has_keyword(std::string_view action, std::string_view keyword);
bool has_keyword(std::string_view action, std::initializer_list<std::string_view> keywords);

/// Whether it is the first statement of an interface block.
bool opens_interface(const Statement& statement);

/// Whether it is the END of a procedure or of the main program.
bool ends_procedure(const Statement& statement);

/// Whether the first of the statements lies in the definition of a type, by the next END.
bool is_in_type(std::span<const Statement> rest);

/// Splits at the separators outside of brackets.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

}  // namespace tbda::plugin::text
