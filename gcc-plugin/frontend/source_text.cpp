#include "gcc-plugin/frontend/source_text.h"

// clang-format off
#pragma GCC visibility push(default)
#include <opts.h>
#include <toplev.h>
#pragma GCC visibility pop
// clang-format on

namespace tbda::plugin {
namespace {

std::span<const cl_decoded_option> given_options() {
  return {save_decoded_options, save_decoded_options_count};
}

bool has_unmarked_parallel_region(const text::SourceFile& file) {
  bool is_marked = false;
  for (std::uint32_t number = 1; number <= file.line_count(); ++number) {
    const std::string line = text::lower_case(file.line(number));
    is_marked |= text::contains(line, " tbda: ") && !text::contains(line, "save");
    const bool is_directive = text::contains(line, "$omp") ||
                              (text::contains(line, "pragma") && text::contains(line, "omp "));
    if (is_directive && !std::exchange(is_marked, false) && text::contains(line, "parallel"))
      return true;
  }
  return false;
}

}  // namespace

const SourceText& SourceText::of(const char* file) {
  static std::map<std::string, SourceText> files;
  const char* name = file != nullptr ? file : "";
  return files.try_emplace(name, name).first->second;
}

SourceText::SourceText(const char* file)
    : file_(format::text_of_file(file).value_or("")),
      has_threadprivate_(text::contains(text::lower_case(file_.bytes()), "threadprivate")),
      asks_for_openmp_(text::contains(file_.bytes(), "_OPENMP")),
      has_own_directives_(has_unmarked_parallel_region(file_)) {}

const text::CText& SourceText::c() const {
  if (!c_) c_.emplace(file_);
  return *c_;
}

const text::FortranText& SourceText::fortran() const {
  const std::size_t width = flag_fixed_line_length > 0 ? flag_fixed_line_length : INT_MAX;
  if (!fortran_) fortran_.emplace(file_, has_fixed_form() ? width : 0);
  return *fortran_;
}

std::vector<std::string> arguments_of_option(std::string_view prefix) {
  std::vector<std::string> arguments;
  for (const cl_decoded_option& option : given_options()) {
    const char* text = option.orig_option_with_args_text;
    std::string_view given = text != nullptr ? text : "";
    if (!given.starts_with(prefix)) continue;
    given.remove_prefix(prefix.size());
    arguments.emplace_back(given.substr(given.starts_with(' ') ? 1 : 0));
  }
  return arguments;
}

bool has_fixed_form() {
  const std::string path = text::lower_case(main_input_filename);
  bool is_fixed = path.ends_with(".f") || path.ends_with(".for") || path.ends_with(".ftn") ||
                  path.ends_with(".fpp");
  for (const cl_decoded_option& option : given_options()) {
    if (option.opt_index == OPT_ffixed_form) is_fixed = true;
    if (option.opt_index == OPT_ffree_form) is_fixed = false;
  }
  return is_fixed;
}

bool allows_gnu_fortran() { return arguments_of_option("-std=f").empty(); }

}  // namespace tbda::plugin
