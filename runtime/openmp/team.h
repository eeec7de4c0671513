// The threads of a team are libgomp's, but only the one that holds the baton runs. It keeps that
// until it must wait, so each run has the same order. They all append to the first thread's stream.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/openmp/records.h"
#include "runtime/process/thread.h"

namespace tbda::openmp {

struct Team;

/// A thread's part in a work-sharing construct, in iterations of its outermost loop.
struct Share {
  Word number = 0;  // among those that the thread has met in this team
  Word count = 0;
  Word inner_count = 0;  // logical iterations in each
  Word chunk = 0;
  Word flags = 0;
  Word token = 0;
  Word next = 0;  // the thread's next iteration, and the end of that chunk
  Word chunk_end = 0;
  Word first_value = 0;  // of the counter
  Word step = 0;
  Word limit = 0;
  Word sections_met = 0;
  bool has_work = false;
  bool runs_last = false;
  bool is_in_chunk = false;
  bool is_ahead = false;  // a guest is past the loop, in which others still have iterations
};

/// Refers to a predicate, which any thread of the team may evaluate.
class Condition {
 public:
  template <class Test>
  explicit Condition(const Test& test)
      : test_(&test),
        call_([](const void* given) { return (*static_cast<const Test*>(given))(); }) {}

  bool holds() const { return call_(test_); }

 private:
  const void* test_;
  bool (*call_)(const void*);
};

struct Member {
  Team* team = nullptr;
  unsigned number = 0;
  Member* outer = nullptr;  // the same thread in the team around
  Word stack_top = 0;
  abi::Audience audience = abi::Audience::first;
  Share share = {};
  const Condition* awaited = nullptr;
  bool has_ended = false;
  unsigned initialisations = 0;  // that it is in, and that run only once
  int held_streams = 0;          // by `flockfile`, or within a Fortran I/O statement
  std::atomic<std::uint32_t> has_baton = 0;
  process::Outlet own_outlet = {};  // while it has the team's
};

struct Team {
  std::span<Member> members;
  Word flags = 0;
  process::Outlet outlet = {};  // between two threads

  unsigned arrivals = 0;
  Word barriers = 0;
  Word broadcast = 0;

  // The first thread hosts one work-sharing construct at a time: see sharing.cpp.
  Word hosted = 0;
  Word given_up = 0;     // the latest that each thread is to run alone
  Word turn = 0;         // the iteration that runs next
  bool is_open = false;  // its loop, to the engine
  unsigned guests = 0;
  unsigned idle_yields = 0;

  // How long a task has waited while no thread has done more than that, and when it last looked.
  std::chrono::steady_clock::duration idle_time = {};
  std::optional<std::chrono::steady_clock::time_point> last_look = {};
};

/// The calling thread in its innermost team, which is one of its own outside of any region.
Member& innermost_member();

/// The same in the one team around it that has several threads, or null.
Member* running_member();

/// Lets other threads run until the condition holds.
void wait_for(Member& self, const Condition& condition);

template <class Test>
void wait_until(Member& self, const Test& test) {
  if (!test()) wait_for(self, Condition(test));
}

/// For a thread that polls. False if no other can run.
bool yield(Member& self);

/// The calling thread starts in a team, and so gives way as often as it did in its first.
void restart_polls();

void change_audience(Member& self, abi::Audience audience);

/// For a thread that is about to combine its copies, which the engine must see after the loop.
void await_end_of_loop(Member& self);

/// Frees the threads that wait for their turn at a work-sharing construct.
void give_up_turns(Team& team);

}  // namespace tbda::openmp
