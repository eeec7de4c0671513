// A profile with its indices resolved into positions, names, ids and calling contexts.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analyzer/core/program.h"

namespace tbda::graph {

/// One call of a calling context.
struct Frame {
  std::optional<Position> position;  // none where no instrumented call led to the callee
  std::string_view callee;
  bool is_inlined = false;
};

/// `this`, and the names that C and C++ reserve for the implementation.
bool is_library_name(std::string_view name);

/// Whether a system header defines it.
bool is_system(const format::Function& function);

/// The inlined calls that lead to a place from the body of its function, outermost first.
std::vector<Frame> inlined_frames(const format::Function& function, const format::Place& place);

/// A place within a system header is shown at the innermost of its inlined calls that is not.
Position shown_position(const format::Function& function, const format::Place& place);

/// A reference in one context: a `format::Site`.
struct Access {
  ReferenceId id = 0;
  Index context = 0;
  const format::Function* function = nullptr;
  const format::Reference* reference = nullptr;
  Position position;      // the user's line that led to it, if it lies in a system header
  Position own_position;  // where it is written
};

class Run {
 public:
  /// The profile must be valid, and outlive the run.
  explicit Run(const format::Profile& profile);

  const format::Profile& profile() const { return profile_; }
  const Program& program() const { return program_; }
  const format::Context& context(Index index) const { return profile_.contexts[index]; }
  const format::Function& function_of(Index index) const {
    return profile_.functions[context(index).function];
  }
  const Access& access(Index site) const { return accesses_[site]; }

  /// The name at the root of the sink's access, or empty. For a sink in a system header, a name
  /// that the user wrote at the source, or at the call, is preferred to one of the library's.
  std::string_view variable(const format::Edge& edge) const;

  /// The loop that a context stands for. A function's body, and `none`, have none.
  std::optional<LoopId> loop_at(Index context) const;

  /// The loops that are open in a context, across calls and outermost first. `none` has none.
  std::span<const LoopId> open_loops(Index context) const;

  /// The calls that are open in a context or at an access, inlined ones too, outermost first.
  std::vector<Frame> frames(Index context) const;
  std::vector<Frame> frames(const Access& access) const;

  /// Where to show a place that ran in this context: at the user's line that led to it, if any.
  Position shown_position(Index context, const format::Place& place) const;

  /// The innermost open call that stands in the user's own code.
  std::optional<Position> user_call(Index context) const { return user_calls_[context]; }

  /// The call that opened the body of a function, if one did.
  const format::Call* opening_call(Index context) const;

  /// The same, if the function got its parameters from that call alone.
  const format::Call* passing_call(Index body) const;

  /// The context of the body of a context's function.
  Index body_of(Index context) const;

 private:
  void add_context(Index index);

  /// In a function of a system header, the variable that the user's call works on, or empty.
  std::string_view object_at(Index context) const;

  const format::Profile& profile_;
  Program program_;
  std::vector<bool> is_reentered_;  // by context: other calls than its opening one lead to it
  std::vector<std::vector<LoopId>> open_loops_;  // by context
  std::vector<std::optional<Position>> user_calls_;
  std::vector<Access> accesses_;  // by site
};

}  // namespace tbda::graph
