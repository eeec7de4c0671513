// What all of a program's functions together mean for each of its directives.
#pragma once

#include <map>
#include <set>
#include <string>

#include "analyzer/core/program.h"
#include "runtime/format/profile.h"

namespace tbda::openmp {

class ProgramFacts {
 public:
  explicit ProgramFacts(const format::Profile& profile);

  /// Why the loop must stay on the program's own thread, or nothing.
  std::string objection_to_threads(const format::OpenMpLoop& loop) const;

  /// Why the program cannot be built with -fopenmp, or nothing.
  const std::string& objection_to_build() const { return objection_to_build_; }

  /// Why a unit that never uses its instance of this loop may not take the directive, or nothing.
  std::string objection_to_instances(const format::Function& function, format::Index loop) const;

  /// Why the preprocessor of C would change this text at the loop, or nothing.
  std::string objection_to_text(const format::Function& function, format::Index loop,
                                std::string_view text) const;

  /// Then another thread may be in the same procedure, or own a part of the same array.
  bool has_own_threads() const { return has_own_threads_; }

  /// Whether it has Fortran's `stop`, which notes the floating-point flags of its own thread.
  bool notes_flags() const { return notes_flags_; }

  /// Whether the Fortran procedure's text is also that of another, as in a file included twice.
  bool has_other_instance(const format::Function& procedure) const {
    return instances_of(procedure).size() > 1;
  }

  /// Whether a patch can keep it off the stack. A SAVE is for all instances of its procedure.
  bool can_save(const format::Function& procedure, const format::MovedLocal& local) const;

  /// What a directive may add to a stack, besides what -fopenmp does.
  std::uint64_t stack_bytes() const { return stack_bytes_; }

 private:
  using Instances = std::vector<const format::Function*>;
  Instances instances_of(const format::Function& procedure) const;

  std::multimap<graph::Position::Key, const format::Function*> procedures_;  // of Fortran
  std::set<std::tuple<format::Language, std::uint64_t, std::uint32_t>> dropped_loops_;
  // By the file's checksum and the line. Each unit that includes the file has its own.
  std::multimap<std::pair<std::uint64_t, std::uint32_t>, const format::LoopMacros*> macros_;
  std::string floating_environment_;
  bool depends_on_library_state_ = false;
  bool has_threadprivate_ = false;
  bool has_own_threads_;
  bool forks_ = false;
  bool notes_flags_ = false;
  std::string objection_to_build_;
  std::uint64_t stack_bytes_;
};

}  // namespace tbda::openmp
