// Just enough of Fortran's two source forms to find its statements and the ends of its loops.
#pragma once

#include <string>
#include <vector>

#include "analyzer/parallelize/source_text.h"

namespace tbda::parallelize {

struct Statement {
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  int label = 0;
  std::string text = {};  // in lower case, without blanks, comments and the content of strings
  bool shares_line = false;
  // Of a `do`:
  std::string control = {};  // what follows the keyword and the label
  std::size_t end = 0;       // the statement that ends it; 0 for any other
};

/// By its suffix, as for gfortran.
bool has_fixed_form(const SourceText& text);

std::vector<Statement> read_statements(const SourceText& text);

/// The names in a statement's text.
std::vector<std::string_view> names_in(std::string_view text);

/// Splits at the commas outside of parentheses.
std::vector<std::string_view> split_list(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace tbda::parallelize
