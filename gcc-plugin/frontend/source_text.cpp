#include "gcc-plugin/frontend/source_text.h"

// clang-format off
#pragma GCC visibility push(default)
#include <opts.h>
#include <toplev.h>
#pragma GCC visibility pop
// clang-format on

#include "gcc-plugin/frontend/fortran_unit.h"

namespace tbda::plugin {
namespace {

std::span<const cl_decoded_option> given_options() {
  return {save_decoded_options, save_decoded_options_count};
}

/// In lower case, and without blanks.
std::string folded_line(const text::SourceFile& file, std::uint32_t number) {
  std::string line = text::lower_case(file.line(number));
  std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
  return line;
}

/// Whether the line starts a directive that makes a team, or that binds to its caller's.
bool concerns_team(const std::string& line) {
  const bool is_fortran = line.size() > 1 && text::contains("!c*", line.substr(0, 1)) &&
                          line.compare(1, 4, "$omp") == 0;
  constexpr std::string_view pragma = "#pragmaomp";
  if (!is_fortran && !line.starts_with(pragma)) return false;
  const std::string_view rest = std::string_view(line).substr(is_fortran ? 5 : pragma.size());
  return std::ranges::none_of(
      std::array{"simd", "declare", "atomic", "critical", "threadprivate", "flush", "end"},
      [&](const char* word) { return rest.starts_with(word); });
}

bool has_team_directive(const text::SourceFile& file) {
  for (std::uint32_t number = 1; number <= file.line_count(); ++number) {
    if (concerns_team(folded_line(file, number))) return true;
  }
  return false;
}

/// Of the unit: the main one, and those that it includes.
bool any_users_file(bool (*test)(const SourceText&)) {
  std::set<std::string> names;
  for (unsigned at = 0; at < LINEMAPS_ORDINARY_USED(line_table); ++at) {
    const line_map_ordinary* map = LINEMAPS_ORDINARY_MAP_AT(line_table, at);
    if (LINEMAP_SYSP(map) == 0 && LINEMAP_FILE(map) != nullptr) names.emplace(LINEMAP_FILE(map));
  }
  return std::ranges::any_of(
      names, [&](const std::string& name) { return test(SourceText::of(name.c_str())); });
}

const text::SourceFile* included_file(std::string_view name) {
  for (const std::string& path : files_of_unit()) {
    if (path == name || path.ends_with("/" + std::string(name)))
      return &SourceText::of(path.c_str()).file();
  }
  return nullptr;
}

bool compiles_d_lines() {
  bool are_code = false;
  for (const cl_decoded_option& option : given_options()) {
    if (option.opt_index == OPT_fd_lines_as_code) are_code = true;
    if (option.opt_index == OPT_fd_lines_as_comments) are_code = false;
  }
  return are_code;
}

}  // namespace

const SourceText& SourceText::of(const char* file) {
  static std::map<std::string, SourceText> files;
  const char* name = file != nullptr ? file : "";
  return files.try_emplace(name, name).first->second;
}

SourceText::SourceText(const char* file)
    : file_(format::text_of_file(file).value_or("")),
      has_threadprivate_(text::contains(text::lower_case(file_.bytes()), "threadprivate")) {}

const text::CText& SourceText::c() const {
  if (!c_) c_.emplace(file_);
  return *c_;
}

const text::FortranText& SourceText::fortran() const {
  if (fortran_) return *fortran_;
  const std::size_t width = flag_fixed_line_length > 0 ? flag_fixed_line_length : INT_MAX;
  return fortran_.emplace(
      file_, text::SourceForm{has_fixed_form() ? width : 0, !arguments_of_option("-cpp").empty(),
                              included_file, compiles_d_lines()});
}

bool may_differ_with_openmp() {
  static const bool asks = any_users_file([](const SourceText& source) {
    return source.holds("_OPENMP") ||
           (source.holds("$ ") && text::contains(text::lower_case(source.file().bytes()), "omp_"));
  });
  return asks && !DECL_IN_SYSTEM_HEADER(current_function_decl);
}

bool has_own_directives() {
  static const bool has_one = any_users_file([](const SourceText& source) {
    return has_team_directive(source.file()) || source.holds("omp::directive") ||
           source.holds("omp::sequence") || source.holds("using omp") ||
           (source.holds("_Pragma") && (source.holds("omp ") || source.holds("(omp")));
  });
  return has_one && !DECL_IN_SYSTEM_HEADER(current_function_decl);
}

bool follows_default_clause(location_t loop) {
  if (flag_openmp != 0 || !has_own_directives()) return false;
  const expanded_location at = expand_location(loop);
  for (int number = DECL_SOURCE_LINE(current_function_decl); number < at.line; ++number) {
    const std::string line = folded_line(SourceText::of(at.file).file(), number);
    if (text::contains(line, "default(") && !text::contains(line, "default(shared)")) return true;
  }
  return false;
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

bool traps_on_reals() {
  static const bool traps = !arguments_of_option("-ffpe-trap=").empty();
  return traps;
}

}  // namespace tbda::plugin
