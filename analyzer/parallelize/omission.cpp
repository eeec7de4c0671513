#include "analyzer/parallelize/omission.h"

#include <fmt/format.h>

#include <algorithm>

namespace tbda::parallelize {
namespace {

/// The label lets it stand ahead of any declaration of getenv, in C and in C++.
std::vector<Insertion> omit_in_c(const format::LoopText& loop, const SourceText& source) {
  std::string preamble;
  for (const char* warning : {"parentheses", "dangling-else", "misleading-indentation",
                              "uninitialized", "maybe-uninitialized"}) {
    preamble += fmt::format("#pragma GCC diagnostic ignored \"-W{}\" /* tbda */\n", warning);
  }
  preamble += "extern char* tbda_getenv(const char*) __asm__(\"getenv\");\n";
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return {
      {source.bytes().starts_with(byte_order_mark) ? byte_order_mark.size() : 0, preamble},
      source.lines_before(source.offset_of(loop.begin.line, loop.begin.column),
                          {fmt::format("if (tbda_getenv(\"{}\")) {{}} else", omission_variable)})};
}

bool is_continued_in_fixed_form(std::string_view line) {
  constexpr std::size_t mark = 5;
  return line.find_first_not_of(' ') == mark && line[mark] != '0';
}

/// Just past the DO statement. The notes have that only for a loop whose last line is its own.
std::size_t start_of_body(const format::LoopText& loop, bool is_fixed_form,
                          const SourceText& source) {
  if (loop.body_begin) return source.offset_of(loop.body_begin.line, loop.body_begin.column);
  for (std::uint32_t number = loop.begin.line;; ++number) {
    const std::string_view code = source.line(number).substr(0, source.line(number).find('!'));
    if (const std::size_t end = code.find(';'); end != code.npos) {
      return source.offset_of(number) + end + 1;
    }
    if (is_fixed_form ? !is_continued_in_fixed_form(source.line(number + 1))
                      : code.find('&', code.find_first_not_of(" \t&")) == code.npos) {
      return source.offset_of(number + 1);
    }
  }
}

/// The lines suit either form.
std::vector<Insertion> omit_in_fortran(std::size_t body, const SourceText& source) {
  return {source.lines_before(
      body,
      {"      block", "      integer tbda_off",
       fmt::format("      call get_environment_variable('{}',status=tbda_off)", omission_variable),
       "      if (tbda_off == 0) exit", "      end block"})};
}

}  // namespace

Edit omission_for(Edit edit, const graph::Program& program) {
  const graph::Loop& loop = program.loop(edit.loop);
  const format::Function& function = program.function(loop.function);
  const format::LoopText& text = function.loops[loop.index].openmp.text;
  const SourceText& source = *edit.insertions.front().source;
  edit.insertions.clear();
  for (const Insertion& insertion :
       edit.directive.is_fortran
           ? omit_in_fortran(start_of_body(text, function.openmp.is_fixed_form, source), source)
           : omit_in_c(text, source)) {
    edit.insertions.push_back({&source, insertion});
  }
  return edit;
}

}  // namespace tbda::parallelize
