#include "analyzer/cli/overwriting.h"

#include <ar.h>
#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <sstream>

#include "analyzer/core/whereabouts.h"
#include "runtime/format/codec.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_to_overwrite(const std::string& path, std::string_view what) {
  throw Error(
      fmt::format("the result would overwrite {}, which is {}; give it another name", path, what));
}

bool has_content_to_lose(const std::string& path) {
  std::error_code missing;
  return !format::is_stream(path) && fs::is_regular_file(path, missing) && !fs::is_empty(path);
}

bool is_recording(const std::string& path) {
  return format::holds(path, format::Content::profile) ||
         format::holds(path, format::Content::trace);
}

bool is_named_as_source(const fs::path& path) {
  constexpr std::string_view extensions =
      " .c .h .i .cc .cp .cpp .cxx .c++ .cppm .ixx .ii .hh .hp .hpp .hxx .h++ .tcc .tpp .ipp .inl"
      " .inc .def .f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .f18 .fi .fh .fypp .s .sx .asm .cu"
      " .cuh .cl .m .mm .y .l .go .rs .java .js .ts .jl .py .pl .rb .sh .mk .cmake .am .ac .in ";
  constexpr std::string_view names = " makefile gnumakefile cmakelists.txt meson.build ";
  const auto is_among = [](std::string word, std::string_view words) {
    for (char& letter : word) letter = std::tolower(static_cast<unsigned char>(letter));
    return words.find(' ' + word + ' ') != std::string_view::npos;
  };
  return is_among(path.extension(), extensions) || is_among(path.filename(), names);
}

/// Reports indent or mark the source that they quote.
bool reads_as_source(const std::string& start) {
  constexpr std::array openings{"#!", "/*", "// ", "! "};
  constexpr std::array lines{"\n#include", "\n#define ", "\n#ifndef ", "\n#pragma once"};
  const std::string text = '\n' + start;
  return std::ranges::any_of(openings, [&](const char* one) { return start.starts_with(one); }) ||
         std::ranges::any_of(lines, [&](const char* one) { return text.find(one) != text.npos; });
}

/// A profile names only the files that hold code. The others are known by the lines that include
/// them.
bool includes(const fs::path& source, const fs::path& name, std::set<fs::path>& visited) {
  if (!visited.insert(source.lexically_normal()).second) return false;
  std::istringstream lines(format::text_of_file(source).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t open = line.find_first_of("\"'<");
    const std::string_view keyword = std::string_view(line).substr(0, open);
    if (open == line.npos ||
        (keyword.find("include") == line.npos && keyword.find("INCLUDE") == line.npos))
      continue;
    const fs::path included =
        line.substr(open + 1, line.find_first_of("\"'>", open + 1) - open - 1);
    if (included.filename() == name || includes(source.parent_path() / included, name, visited))
      return true;
  }
  return false;
}

}  // namespace

void check_is_not_input(const std::string& output, const std::string& input) {
  std::error_code missing;
  if (fs::equivalent(output, input, missing)) refuse_to_overwrite(input, "an input");
}

void check_recording_may_replace(const std::string& output) {
  if (has_content_to_lose(output) && !is_recording(output)) {
    refuse_to_overwrite(output, "neither a profile nor a trace");
  }
}

void check_report_may_replace(const std::string& output) {
  if (!has_content_to_lose(output)) return;
  if (is_recording(output)) refuse_to_overwrite(output, "a profile or a trace");
  const std::string start = format::InputFile(output).read(4096);
  if (start.starts_with(ELFMAG) || start.starts_with(ARMAG))
    refuse_to_overwrite(output, "compiled code");
  if (is_named_as_source(output) || is_named_as_source(fs::canonical(output)) ||
      reads_as_source(start)) {
    refuse_to_overwrite(output, "source");
  }
}

void check_is_not_source_of(const std::string& output, const format::Profile& profile) {
  if (!has_content_to_lose(output)) return;
  const std::uint64_t checksum = format::checksum_of_file(output);
  std::set<std::string_view> seen;
  std::set<fs::path> visited;
  for (const format::Function& function : profile.functions) {
    for (const format::SourceFile& file : function.files) {
      if (!seen.insert(file.path).second) continue;
      const fs::path source = file.is_system ? fs::path(file.path) : graph::locate(file, ".").path;
      std::error_code missing;
      if ((checksum != 0 && checksum == file.checksum) || fs::equivalent(output, source, missing) ||
          (!file.is_system && includes(source, fs::path(output).filename(), visited))) {
        refuse_to_overwrite(output, "source of the program");
      }
    }
  }
}

}  // namespace tbda::cli
