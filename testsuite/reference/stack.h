// The open activations and loops, and the contexts and call sites that they leave in a profile.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "runtime/format/profile.h"
#include "testsuite/reference/memory.h"

namespace tbda::reference {

enum class Exit : std::uint8_t { top_test, bottom_test, early };

struct PendingCall {
  Index site = 0;  // in Profile::call_sites
  std::optional<Word> target;
};

struct Activation {
  Index context = 0;
  Word token = 0;
  std::size_t outer_loops = 0;  // how many were open when it began
  std::optional<PendingCall> call;
  std::map<Index, History> scalars;           // by slot
  std::vector<std::pair<Word, Word>> locals;  // address, size
};

class Stack {
 public:
  Stack(format::Profile& profile, Memory& memory) : profile_(profile), memory_(memory) {}

  Index context() const;
  Activation& activation() { return activations_.back(); }
  const format::Function& notes() const;
  std::vector<Iteration> iteration_vector() const;

  /// One unit, for the profile and for each loop context that is open.
  void add_work();

  void enter_loop(Index loop, bool is_reentry = false);
  void next_iteration();
  void leave_loop(Exit exit);

  void call(Index call, std::optional<Word> target);
  /// The running function does something of its own, so its latest call has returned.
  void end_call() { activation().call.reset(); }
  void enter(Index function, Word token, Word address);
  void leave();
  void resume(Index function, Word token, Index loop);
  void leave_all();

 private:
  struct OpenLoop {
    Invocation* invocation = nullptr;
    std::int64_t iteration = 0;
    bool is_reentry = false;
    std::vector<std::uint64_t> work_by_iteration = {0};
  };

  Index child_context(Index function, Index loop, Index call);
  Index folded_context(Index function);
  Index callee_context(Index function, format::CallSite* site);
  bool is_callee(const PendingCall& call, Index function, Word address) const;
  void go_to_loop(Index loop);

  format::Profile& profile_;
  Memory& memory_;
  std::deque<Activation> activations_;
  std::vector<OpenLoop> loops_;
  std::deque<Invocation> invocations_;
  std::map<Index, Index> cycles_;                             // by function
  std::map<std::tuple<Index, Index, Index>, Index> callees_;  // by context, call and function
};

}  // namespace tbda::reference
