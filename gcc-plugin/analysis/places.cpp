#include "gcc-plugin/analysis/places.h"

#include "gcc-plugin/compat/prefix_map.h"

// libiberty's demangler, which GCC exports without installing its header.
extern "C" char* cplus_demangle_v3(const char* mangled, int options);

namespace tbda::plugin {
namespace {

std::string take(char* allocated) {
  const std::unique_ptr<char, decltype(&free)> owner(allocated, free);
  return allocated != nullptr ? allocated : "";
}

bool is_located(gimple* statement) {
  return LOCATION_LOCUS(gimple_location(statement)) > BUILTINS_LOCATION;
}

/// A statement that the compiler added serves the ones after it, or else those before.
gimple* nearest_located(gimple* statement) {
  for (const auto advance : {gsi_next_nondebug, gsi_prev_nondebug}) {
    for (auto at = gsi_for_stmt(statement); !gsi_end_p(at); advance(&at)) {
      if (is_located(gsi_stmt(at))) return gsi_stmt(at);
    }
  }
  return statement;
}

/// Moves back over blanks and comments, if the keyword stands there.
void move_to_keyword(std::string_view keyword, const std::string& file,
                     format::Location& location) {
  bool is_in_comment = false;
  for (std::uint32_t line = location.line; line > 0; --line) {
    const char_span source = source_line(file.c_str(), line);
    if (!source) return;
    std::string_view text(source.get_buffer(), source.length());
    text = text.substr(0, line == location.line ? location.column - 1 : text.find("//"));
    while (!text.empty()) {
      if (text.ends_with(is_in_comment ? "/*" : "*/")) {
        is_in_comment = !is_in_comment;
        text.remove_suffix(2);
      } else if (is_in_comment || ISSPACE(text.back())) {
        text.remove_suffix(1);
      } else {
        if (!text.ends_with(keyword)) return;
        location.line = line;
        location.column = text.size() - keyword.size() + 1;
        return;
      }
    }
  }
}

/// Where a `do` or `for` statement starts in the line, after any label or name.
std::optional<std::size_t> find_loop_keyword(std::string_view text) {
  const std::string_view keyword = lang_GNU_Fortran() ? "do" : "for";
  std::size_t start = text.find_first_not_of(lang_GNU_Fortran() ? " \t0123456789" : " \t{");
  const std::size_t colon = text.find(':');
  const auto is_name = [](char letter) { return ISIDNUM(letter) || ISBLANK(letter); };
  if (colon != std::string_view::npos && std::ranges::all_of(text.substr(0, colon), is_name))
    start = text.find_first_not_of(" \t", colon + 1);
  const std::string_view rest = text.substr(std::min(start, text.size()));
  const bool is_found = rest.size() > keyword.size() && !ISIDST(rest[keyword.size()]) &&
                        strncasecmp(rest.data(), keyword.data(), keyword.size()) == 0;
  return is_found ? std::optional(start) : std::nullopt;
}

/// From an OpenMP directive on to a loop that it governs, which starts a line.
void move_past_directive(const std::string& file, Index depth, format::Location& location) {
  constexpr std::uint32_t max_lines = 40;
  for (std::uint32_t line = location.line; line < location.line + max_lines; ++line) {
    const char_span source = source_line(file.c_str(), line);
    if (!source) return;
    const std::optional<std::size_t> start =
        find_loop_keyword({source.get_buffer(), source.length()});
    if (start && depth-- == 0) {
      location = {location.file, line, static_cast<std::uint32_t>(*start + 1)};
      return;
    }
  }
}

/// From a place in the header of a `for` back to its keyword, if that is on the same line.
void move_to_for(const std::string& file, format::Location& location) {
  const char_span source = source_line(file.c_str(), location.line);
  if (!source) return;
  const std::size_t start =
      std::string_view(source.get_buffer(), source.length()).rfind("for", location.column);
  if (start != std::string_view::npos) location.column = start + 1;
}

}  // namespace

format::Location Places::location(location_t location) {
  expanded_location expanded = expand_location(location);
  if (expanded.file == nullptr || expanded.line == 0) {
    expanded = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
  }
  return {file(expanded), static_cast<std::uint32_t>(expanded.line),
          static_cast<std::uint32_t>(expanded.column)};
}

format::Location Places::keyword(const SourceLoop& loop) {
  format::Location found = location(loop.location);
  if (loop.is_openmp) move_past_directive(given_names_[found.file], 0, found);
  // The C front end places these loops at the token after their keyword.
  const bool is_do = loop.form == format::LoopForm::do_while_loop;
  if (lang_GNU_C() && (is_do || loop.form == format::LoopForm::while_loop)) {
    move_to_keyword(is_do ? "do" : "while", given_names_[found.file], found);
  }
  return found;
}

format::Location Places::governed_keyword(const SourceLoop& loop, Index depth) {
  format::Location found = location(loop.location);
  const std::string& file = given_names_[found.file];
  if (lang_GNU_Fortran() || depth == 0) {
    if (!from_macro_expansion_at(loop.location)) move_past_directive(file, depth, found);
  } else {
    move_to_for(file, found);
  }
  return found;
}

format::Place Places::place(gimple* statement) {
  gimple* located = nearest_located(statement);
  return {location(gimple_location(located)), inlined_call(gimple_block(located)),
          loops_.loop_of(statement)};
}

const format::SourceFile& describe_file(const char* name, bool is_system) {
  static std::map<std::string, format::SourceFile> described;
  format::SourceFile& file = described[name];
  if (file.path.empty()) {
    file = {recorded_name(name), recorded_path(name), is_system};
    if (!is_system) file.checksum = format::checksum_of_file(name);
  }
  return file;
}

Index Places::file(const expanded_location& location) {
  const char* name = location.file != nullptr ? location.file : main_input_filename;
  const auto [entry, is_new] = files_.try_emplace(name, notes_.files.size());
  if (is_new) {
    notes_.files.push_back(describe_file(name, location.sysp));
    given_names_.emplace_back(name);
  }
  return entry->second;
}

Index Places::inlined_call(tree scope) {
  while (scope != NULL_TREE && TREE_CODE(scope) == BLOCK &&
         !inlined_function_outer_scope_p(scope)) {
    scope = BLOCK_SUPERCONTEXT(scope);
  }
  if (scope == NULL_TREE || TREE_CODE(scope) != BLOCK) return none;
  if (const auto known = inlined_calls_.find(scope); known != inlined_calls_.end()) {
    return known->second;
  }
  const Index parent = inlined_call(BLOCK_SUPERCONTEXT(scope));
  tree callee = block_ultimate_origin(scope);
  const bool is_function = callee != NULL_TREE && TREE_CODE(callee) == FUNCTION_DECL;
  notes_.inlined_calls.push_back(
      {location(BLOCK_SOURCE_LOCATION(scope)), is_function ? function_name(callee) : "", parent});
  return inlined_calls_[scope] = notes_.inlined_calls.size() - 1;
}

std::string recorded_name(const char* file) { return remapped(file).value_or(file); }

// The user's prefix may name the file's real folder, the current one, or that of a relative name.
std::string recorded_path(const char* file) {
  std::string real = take(lrealpath(file));
  const std::filesystem::path folder = get_src_pwd();
  for (const std::string& path : {real, (folder / file).string(), std::string(file)}) {
    if (const auto mapped = remapped(path))
      return std::filesystem::path(*mapped).lexically_normal();
  }
  return real;
}

std::string function_name(tree function) {
  static std::unordered_map<unsigned, std::string> names;
  std::string& name = names[DECL_UID(function)];
  if (name.empty() && lang_GNU_CXX()) {
    name = take(cplus_demangle_v3(symbol_name(function).c_str(), 0));
  }
  if (name.empty()) name = name_of(function);
  return name;
}

std::string symbol_name(tree decl) {
  return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

}  // namespace tbda::plugin
