#include "analyzer/patch/omission.h"

#include <fmt/format.h>
#include <xmmintrin.h>

#include <algorithm>
#include <cfenv>
#include <tuple>

namespace tbda::parallelize {
namespace {

/// In C they go before the loop, and in Fortran, where they suit either form, at its body's start.
struct SwitchLines {
  std::vector<std::string> c;
  std::vector<std::string> fortran;
};

/// The label lets it stand ahead of any declaration of getenv, in C and in C++.
std::vector<Insertion> switch_in_c(const format::LoopText& loop, const SourceText& source,
                                   const std::vector<std::string>& lines) {
  std::string preamble;
  for (const char* warning : {"parentheses", "dangling-else", "misleading-indentation",
                              "uninitialized", "maybe-uninitialized"}) {
    preamble += fmt::format("#pragma GCC diagnostic ignored \"-W{}\" /* tbda */\n", warning);
  }
  preamble += "extern char* tbda_getenv(const char*) __asm__(\"getenv\");\n";
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return {{source.bytes().starts_with(byte_order_mark) ? byte_order_mark.size() : 0, preamble},
          source.lines_before(source.offset_of(loop.begin.line, loop.begin.column), lines)};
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

std::string fortran_lookup(const char* variable) {
  return fmt::format("      call get_environment_variable('{}',status=tbda_off)", variable);
}

Edit with_switch(Edit edit, const graph::Program& program, const SwitchLines& lines) {
  const graph::Loop& loop = program.loop(edit.loop);
  const format::Function& function = program.function(loop.function);
  const format::LoopText& text = function.loops[loop.index].openmp.text;
  const SourceText& source = *edit.insertions.front().source;
  edit.insertions.clear();
  if (edit.directive.is_fortran) {
    const std::size_t body = start_of_body(text, function.openmp.is_fixed_form, source);
    edit.insertions.push_back({&source, source.lines_before(body, lines.fortran)});
  } else {
    for (const Insertion& insertion : switch_in_c(text, source, lines.c))
      edit.insertions.push_back({&source, insertion});
  }
  return edit;
}

}  // namespace

Edit omission_for(Edit edit, const graph::Program& program) {
  return with_switch(std::move(edit), program,
                     {{fmt::format("if (tbda_getenv(\"{}\")) {{}} else", omission_variable)},
                      {"      block", "      integer tbda_off", fortran_lookup(omission_variable),
                       "      if (tbda_off == 0) exit", "      end block"}});
}

Edit rounding_for(Edit edit, const graph::Program& program) {
  SwitchLines lines{{},
                    {"      block", "      interface",
                     "      subroutine tbda_round(mode) bind(c,name='fesetround')",
                     "      use iso_c_binding, only: c_int", "      integer(c_int), value :: mode",
                     "      end subroutine", "      end interface", "      integer tbda_off"}};
  for (const auto& [variable, mode, bits] :
       {std::tuple(round_up_variable, FE_UPWARD, _MM_ROUND_UP),
        std::tuple(round_down_variable, FE_DOWNWARD, _MM_ROUND_DOWN)}) {
    // A C program may be linked without libm, which has fesetround.
    lines.c.push_back(fmt::format(
        "if (tbda_getenv(\"{}\") && (__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | {}), 0)) "
        "{{}} else",
        variable, bits));
    lines.fortran.push_back(fortran_lookup(variable));
    lines.fortran.push_back(fmt::format("      if (tbda_off == 0) call tbda_round({}_4)", mode));
  }
  lines.fortran.emplace_back("      end block");
  return with_switch(std::move(edit), program, lines);
}

}  // namespace tbda::parallelize
