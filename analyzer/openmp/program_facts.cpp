#include "analyzer/openmp/program_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace tbda::openmp {
namespace {

// A patch adds at most 256 KB to any stack. The rest is for libgomp's frames, and for scalars.
constexpr std::uint64_t max_stack_bytes = 248 * 1024;

/// gfortran gives these the place of a procedure: what calls the main program, and what holds the
/// code of all ENTRY points.
auto kind_of_procedure(const format::Function& function) {
  return std::pair(std::ranges::count(function.openmp.symbols, "main") > 0,
                   function.name.find("master.") != std::string::npos);
}

bool is_stop(const format::Call& call) {
  return call.symbol.starts_with("_gfortran_stop_") ||
         call.symbol.starts_with("_gfortran_error_stop_");
}

/// Those outside comments and strings, and each with a "(" too if one follows it.
std::set<std::string> words_of_c(std::string_view text) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto skip_through = [&](std::string_view end) {
    text.remove_prefix(std::min(text.find(end, 1), text.size() - end.size()) + end.size());
  };
  std::set<std::string> words;
  while (!text.empty()) {
    const std::string word(text.begin(), std::ranges::find_if_not(text, is_in_word));
    if (text.starts_with("/*") || text.starts_with("//") || text.starts_with('"')) {
      skip_through(text[0] == '"' ? "\"" : text[1] == '*' ? "*/" : "\n");
    } else if (word.empty()) {
      text.remove_prefix(1);
    } else {
      text.remove_prefix(std::min(text.find_first_not_of(' ', word.size()), text.size()));
      words.insert({word, text.starts_with('(') ? word + "(" : word});
    }
  }
  return words;
}

}  // namespace

ProgramFacts::ProgramFacts(const format::Profile& profile)
    : has_own_threads_(std::ranges::any_of(
          profile.functions,
          [](const format::Function& one) { return one.openmp.starts_threads; })),
      stack_bytes_(max_stack_bytes) {
  for (const format::Function& function : profile.functions) {
    if (function.language == format::Language::fortran)
      procedures_.emplace(graph::position_of(function, function.location).key(), &function);
  }
  for (const format::Function& function : profile.functions) {
    const format::OpenMpFunction& facts = function.openmp;
    if (floating_environment_.empty() && !facts.floating_environment.empty()) {
      floating_environment_ = fmt::format("{} in {}", facts.floating_environment, function.name);
    }
    depends_on_library_state_ |= facts.depends_on_library_state;
    has_threadprivate_ |= facts.has_threadprivate;
    forks_ |= facts.forks;
    notes_flags_ |= std::ranges::any_of(function.calls, is_stop);
    for (const auto& [checksum, line] : facts.dropped_loops)
      dropped_loops_.emplace(function.language, checksum, line);
    for (const format::LoopMacros& macros : facts.loop_macros) {
      for (const std::uint32_t line : macros.lines)
        macros_.emplace(std::pair(macros.checksum, line), &macros);
    }
    if (objection_to_build_.empty()) objection_to_build_ = facts.no_build;
    for (const format::MovedLocal& local : facts.moved_locals) {
      if (can_save(function, local)) continue;
      if (local.bytes > stack_bytes_ && objection_to_build_.empty()) {
        objection_to_build_ = fmt::format("-fopenmp would move {} of {} ({} KB) onto the stack",
                                          local.name, function.name, local.bytes / 1024);
      }
      stack_bytes_ -= std::min(stack_bytes_, local.bytes);
    }
  }
}

ProgramFacts::Instances ProgramFacts::instances_of(const format::Function& procedure) const {
  Instances instances;
  for (auto [at, end] =
           procedures_.equal_range(graph::position_of(procedure, procedure.location).key());
       at != end; ++at) {
    if (kind_of_procedure(*at->second) == kind_of_procedure(procedure))
      instances.push_back(at->second);
  }
  return instances;
}

bool ProgramFacts::can_save(const format::Function& procedure,
                            const format::MovedLocal& local) const {
  const auto is_same = [&](const format::MovedLocal& other) {
    return other.name == local.name && other.save_at.line == local.save_at.line;
  };
  return local.save_at && !has_own_threads_ &&
         std::ranges::all_of(instances_of(procedure), [&](const format::Function* instance) {
           return std::ranges::any_of(instance->openmp.moved_locals, is_same);
         });
}

std::string ProgramFacts::objection_to_instances(const format::Function& function,
                                                 format::Index loop) const {
  const format::Location& keyword = function.loops[loop].location;
  const auto is_dropped_in = [&](format::Language language) {
    return dropped_loops_.contains({language, function.files[keyword.file].checksum, keyword.line});
  };
  if (is_dropped_in(format::Language::cxx))
    return "its template has an unused instance, which may need another directive";
  return function.language == format::Language::cxx && is_dropped_in(format::Language::c)
             ? "C includes its header too, and may need another directive"
             : "";
}

std::string ProgramFacts::objection_to_text(const format::Function& function, format::Index loop,
                                            std::string_view text) const {
  const format::Location& keyword = function.loops[loop].location;
  const std::uint64_t file = function.files[keyword.file].checksum;
  // The parser of C places a `while` at its parenthesis, which may be on a later line.
  const auto first = macros_.lower_bound({file, keyword.line});
  if (first == macros_.end() || first->first.first != file) return "";
  const std::set<std::string> words = words_of_c(text);
  for (auto at = first; at != macros_.end() && at->first == first->first; ++at) {
    for (const std::string& name : at->second->names) {
      if (words.contains(name))
        return fmt::format("the macro {} would change a directive", name.substr(0, name.find('(')));
    }
  }
  return "";
}

std::string ProgramFacts::objection_to_threads(const format::OpenMpLoop& loop) const {
  if (forks_) return "the program forks, and OpenMP would hang in the child";
  if (loop.has_floating_point && !floating_environment_.empty()) {
    return fmt::format(
        "each thread has its own rounding mode and floating-point flags, and the program uses them "
        "({})",
        floating_environment_);
  }
  if (loop.calls_library && depends_on_library_state_) {
    return "each thread has its own errno and locale, and the program uses them";
  }
  return loop.names_globals && has_threadprivate_
             ? "it names a global, and the program declares some threadprivate"
             : "";
}

}  // namespace tbda::openmp
