#include "gcc-plugin/frontend/fortran_unit.h"

#include "gcc-plugin/frontend/source_text.h"
#include "gcc-plugin/frontend/text/fortran_module.h"

// Only gfortran is sure to have zlib, with which it writes its modules.
extern "C" {
void* gzopen(const char* path, const char* mode) __attribute__((weak, visibility("default")));
int gzread(void* file, void* buffer, unsigned size) __attribute__((weak, visibility("default")));
int gzclose(void* file) __attribute__((weak, visibility("default")));
}

namespace tbda::plugin {
namespace {

/// Where gfortran finds a file that the source names, or nothing.
std::string path_of(const std::string& name) {
  std::vector<std::filesystem::path> folders{
      "", std::filesystem::path(main_input_filename).parent_path()};
  for (const std::string_view option : {"-I", "-J"})
    std::ranges::copy(arguments_of_option(option), std::back_inserter(folders));
  for (const std::filesystem::path& folder : folders) {
    if (std::error_code error; is_regular_file(folder / name, error)) return folder / name;
  }
  return "";
}

const text::FortranText& text_of(const std::string& path) {
  return SourceText::of(path.c_str()).fortran();
}

std::string uncompressed(const std::string& path) {
  std::string content;
  void* file = gzopen != nullptr ? gzopen(path.c_str(), "rb") : nullptr;
  if (file == nullptr) return content;
  std::array<char, 4096> buffer{};
  for (int size = 0; (size = gzread(file, buffer.data(), buffer.size())) > 0;)
    content.append(buffer.data(), size);
  gzclose(file);
  return content;
}

/// Empty for an intrinsic module.
const text::ModuleNames& names_of_module(const std::string& file) {
  static std::map<std::string, text::ModuleNames> modules;
  const auto [found, is_new] = modules.try_emplace(file);
  if (is_new) found->second = text::read_module(uncompressed(path_of(file)));
  return found->second;
}

bool comes_from_module_that(bool text::ModuleNames::*has_attribute, std::string_view name) {
  return std::ranges::any_of(files_of_unit(), [&](const std::string& path) {
    return std::ranges::any_of(text_of(path).used_modules(), [&](const auto& use) {
      const text::ModuleNames& module = names_of_module(use.file);
      return module.*has_attribute && module.exported.contains(name);
    });
  });
}

const std::vector<std::string>& fortran_macros() {
  static const std::vector<std::string> definitions = [] {
    std::vector<std::string> all = arguments_of_option("-D");
    for (const std::string& path : files_of_unit())
      std::ranges::copy(text_of(path).macro_definitions(), std::back_inserter(all));
    return all;
  }();
  return definitions;
}

/// Their names, in lower case.
std::set<std::string> macros_that_may_jump() {
  std::set<std::string> jumping;
  const auto may_jump = [&](std::string_view word) {
    return word == "exit" || word == "cycle" || jumping.contains(std::string(word));
  };
  // One macro may use another.
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const std::string& macro : fortran_macros()) {
      const std::string definition = text::lower_case(macro);
      const std::vector<std::string_view> words = text::names_in(definition);
      if (!words.empty() && std::any_of(words.begin() + 1, words.end(), may_jump))
        has_grown |= jumping.emplace(words.front()).second;
    }
  }
  return jumping;
}

}  // namespace

const std::set<std::string>& files_of_unit() {
  static const std::set<std::string> paths = [] {
    std::set<std::string> names;
    for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); ++i) {
      if (const char* name = ORDINARY_MAP_FILE_NAME(LINEMAPS_ORDINARY_MAP_AT(line_table, i)))
        names.emplace(name);
    }
    std::set<std::string> found;
    for (const std::string& name : names) found.insert(path_of(name));
    return found;
  }();
  return paths;
}

bool may_be_redefined(std::string_view intrinsic) {
  static std::map<std::string, bool> answers;
  const auto [answer, is_new] = answers.try_emplace(std::string(intrinsic));
  if (!is_new) return answer->second;
  for (const std::string& path : files_of_unit()) {
    answer->second |= text_of(path).may_redefine(intrinsic);
    for (const auto& [module, is_whole] : text_of(path).used_modules())
      answer->second |= is_whole && names_of_module(module).exported.contains(intrinsic);
  }
  return answer->second;
}

bool may_be_renamed(std::string_view name) {
  static std::map<std::string, bool> answers;
  const auto [answer, is_new] = answers.try_emplace(std::string(name));
  if (!is_new) return answer->second;
  for (const std::string& path : files_of_unit()) {
    answer->second |= text_of(path).may_rename(name);
    for (const auto& use : text_of(path).used_modules())
      answer->second |= names_of_module(use.file).renamed.contains(name);
  }
  return answer->second;
}

bool may_be_protected(std::string_view name) {
  return comes_from_module_that(&text::ModuleNames::has_protected, name);
}

bool may_be_cray_pointer(std::string_view name) {
  const auto declares = [&](const std::string& path) {
    return text_of(path).has_cray_pointer(name);
  };
  return lang_GNU_Fortran() && flag_cray_pointer != 0 &&
         (std::ranges::any_of(files_of_unit(), declares) ||
          comes_from_module_that(&text::ModuleNames::has_cray_pointer, name));
}

bool may_have_intent_in_from_elsewhere(const char* file, std::string_view name) {
  const auto may_declare = [&](const std::string& path) {
    return path != path_of(file) && text_of(path).may_have_intent_in(0, UINT32_MAX, name);
  };
  return is_in_fortran_macro("intent") || std::ranges::any_of(files_of_unit(), may_declare);
}

const std::set<std::string_view>& statement_functions_of_unit() {
  static const std::set<std::string_view> names = [] {
    std::set<std::string_view> all;
    for (const std::string& path : files_of_unit())
      std::ranges::copy(text_of(path).statement_functions(), std::inserter(all, all.end()));
    return all;
  }();
  return names;
}

bool is_in_namelist_statement(std::string_view name) {
  return std::ranges::any_of(files_of_unit(), [&](const std::string& path) {
    return text_of(path).has_in_namelist(name);
  });
}

bool may_remap_at(location_t location) {
  const auto has_arrow = [](const std::string& macro) { return text::contains(macro, "=>"); };
  static const bool may_be_hidden = std::ranges::any_of(fortran_macros(), has_arrow) ||
                                    is_in_fortran_macro("c_f_pointer") ||
                                    may_be_renamed("c_f_pointer");
  const expanded_location at = expand_location(location);
  return may_be_hidden || (at.file != nullptr && text_of(path_of(at.file)).has_remapping(at.line));
}

bool is_fortran_macro(std::string_view name, bool is_called) {
  return std::ranges::any_of(fortran_macros(), [&](std::string_view definition) {
    return definition.substr(0, definition.find_first_of(is_called ? " \t=(" : " \t=")) == name;
  });
}

bool is_in_fortran_macro(std::string_view word) {
  return std::ranges::any_of(fortran_macros(), [&](const std::string& definition) {
    return std::ranges::count(text::names_in(text::lower_case(definition)), word) > 0;
  });
}

bool may_have_jump_in_macro(const char* file, std::uint32_t loop) {
  static const std::set<std::string> jumping = macros_that_may_jump();
  return std::ranges::any_of(jumping, [&](const std::string& name) {
    return text_of(path_of(file)).may_have_in_loop(loop, name);
  });
}

bool may_be_saved_from_elsewhere(const char* file, std::string_view name) {
  const auto may_save = [&](const std::string& path) {
    return path != path_of(file) && path != path_of(main_input_filename) &&
           text_of(path).may_save_for_includer(name);
  };
  return is_in_fortran_macro("save") || is_in_fortran_macro("static") ||
         is_in_fortran_macro(name) || std::ranges::any_of(files_of_unit(), may_save);
}

const std::string& stray_sentinel_in_unit() {
  static const std::string place = []() -> std::string {
    std::set<std::string> paths = files_of_unit();
    for (const std::string& path : files_of_unit()) {
      // A module without procedures may have been built without TBDA, so its users speak for it.
      for (const auto& use : text_of(path).used_modules())
        paths.insert(path_of(names_of_module(use.file).source));
    }
    for (const std::string& path : paths) {
      if (const std::uint32_t line = text_of(path).stray_sentinel())
        return path + ":" + std::to_string(line);
    }
    return "";
  }();
  return place;
}

}  // namespace tbda::plugin
