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

  /// Then another thread may be in the same procedure, or own a part of the same array.
  bool has_own_threads() const { return has_own_threads_; }

  /// Fortran's `stop` notes the floating-point flags of its own thread. These lines give it those
  /// of the others.
  const std::vector<format::AddedLines>& flag_gatherings() const { return flag_gatherings_; }

  /// Whether a `stop` may still lack some, as one within the loop does.
  bool may_lose_flags(bool may_stop_in_loop) const {
    return stops_ > (may_stop_in_loop ? 0 : gathering_stops_);
  }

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
  void find_stops(const format::Profile& profile);

  std::multimap<graph::Position::Key, const format::Function*> procedures_;  // of Fortran
  std::set<std::tuple<format::Language, std::uint64_t, std::uint32_t>> dropped_loops_;
  std::string floating_environment_;
  bool depends_on_library_state_ = false;
  bool has_threadprivate_ = false;
  bool has_own_threads_;
  bool forks_ = false;
  std::size_t stops_ = 0;
  std::size_t gathering_stops_ = 0;
  std::vector<format::AddedLines> flag_gatherings_;
  std::string objection_to_build_;
  std::uint64_t stack_bytes_;
};

}  // namespace tbda::openmp
