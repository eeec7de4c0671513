#include "analyzer/openmp/program_facts.h"

#include <fmt/format.h>

#include <algorithm>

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

bool clears_flags(const format::Call& call) {
  return call.symbol.find("ieee_set_flag") != std::string::npos || call.symbol == "feclearexcept";
}

bool gathers_flags(const format::AddedLines& lock) {
  return std::ranges::any_of(lock.lines, [](const std::string& line) {
    return line.find("ieee_set_flag") != std::string::npos;
  });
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
    for (const auto& [checksum, line] : facts.dropped_loops)
      dropped_loops_.emplace(function.language, checksum, line);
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
  find_stops(profile);
}

void ProgramFacts::find_stops(const format::Profile& profile) {
  // Other threads would keep the flags that the program has cleared.
  const bool can_gather = std::ranges::none_of(profile.functions, [](const format::Function& one) {
    return std::ranges::any_of(one.calls, clears_flags);
  });
  for (const format::Function& function : profile.functions) {
    stops_ += std::ranges::count_if(function.calls, is_stop);
    const std::vector<format::AddedLines>& locks = function.openmp.summary.links.endings.locks;
    for (auto lock = locks.begin(); can_gather && lock != locks.end(); ++lock) {
      if (!gathers_flags(*lock)) continue;
      ++gathering_stops_;
      flag_gatherings_.push_back(*lock);
      if (lock + 1 != locks.end() && lock[1].closes) flag_gatherings_.push_back(lock[1]);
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
