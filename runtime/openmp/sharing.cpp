// Divides a loop among the threads, so that the engine still sees one invocation in serial order.
// The first thread is the **host**: it opens the loop, and stays until that is over. The others are
// its **guests**, whose records go to its engine while they run their chunks:
//
//   thread 0   loop_enter, 0 to 49                                             combines
//   thread 1                        50 to 99                                             combines
//   thread 2                                  100 to 149, loop_done, combines
//
// A guest with no copies to combine leaves after its last chunk, as a switch of threads is slow.
//
// A program may need its threads to be in different loops at once, as a pipeline does. When no
// thread can run, the team gives up its turns, and each runs its part as a loop of its own.
#include <algorithm>
#include <utility>

#include "runtime/openmp/team.h"

namespace tbda::openmp {
namespace {

using abi::Audience;
using abi::ShareFlags;

bool has(const Share& share, Word flag) { return (share.flags & flag) != 0; }
bool is_given_up(const Member& self) { return self.team->given_up >= self.share.number; }
bool is_with_host(const Member& self) { return self.audience == Audience::first; }

void assign_work(Member& self) {
  Share& share = self.share;
  const Word threads = self.team->members.size();
  if (has(share, ShareFlags::round_robin)) {
    share.next = std::min(self.number * share.chunk, share.count);
    share.chunk_end = std::min(share.next + share.chunk, share.count);
    share.runs_last = (share.count - 1) / share.chunk % threads == self.number;
  } else {
    const auto start = [&](Word thread) {
      return thread * (share.count / threads) + std::min(thread, share.count % threads);
    };
    share.next = start(self.number);
    share.chunk_end = start(self.number + 1);
    share.runs_last = share.chunk_end == share.count;
  }
  share.has_work = share.next < share.chunk_end;
  share.runs_last &= share.has_work;
}

/// An orphaned construct lies in another activation for each thread.
void show_token(const Member& self) {
  if (self.share.token != 0 && self.team->members.size() > 1 && is_with_host(self))
    process::append(abi::head(abi::Op::token), self.share.token);
}

void await_turn(Member& self) {
  const Team& team = *self.team;
  wait_until(self, [&] {
    return is_given_up(self) || (team.hosted == self.share.number && team.turn == self.share.next);
  });
}

void start_chunk(Member& self) {
  Share& share = self.share;
  share.is_in_chunk = true;
  self.team->idle_yields = 0;
  show_token(self);
  if (!has(share, ShareFlags::everyone)) record(Step::unit, 0, share.next * share.inner_count);
}

void end_chunk(Member& self) {
  if (!std::exchange(self.share.is_in_chunk, false)) return;
  if (!is_given_up(self)) self.team->turn = self.share.chunk_end;
  if (!has(self.share, ShareFlags::everyone)) record(Step::unit_end);
}

/// How far it is from the end of a chunk to the thread's next one, or else to the end of the loop.
Word gap_after_chunk(const Member& self) {
  const Share& share = self.share;
  return std::min((self.team->members.size() - 1) * share.chunk, share.count - share.chunk_end);
}

void move_to_next_chunk(Member& self) {
  Share& share = self.share;
  end_chunk(self);
  share.next = share.chunk_end + gap_after_chunk(self);
  share.chunk_end = std::min(share.next + share.chunk, share.count);
  await_turn(self);
  start_chunk(self);
}

Word counter_at(const Share& share, Word iteration) {
  return share.first_value + iteration * share.step;
}

Word own_limit(const Share& share) {
  if (has(share, ShareFlags::round_robin) || share.chunk_end == share.count) return share.limit;
  return counter_at(share, share.chunk_end - (has(share, ShareFlags::includes_limit) ? 1 : 0));
}

bool takes_section(Member& self) {
  Share& share = self.share;
  const Word section = share.sections_met++;
  if (section % self.team->members.size() != self.number) return false;
  if (section != share.next) move_to_next_chunk(self);
  return true;
}

void await_last_chunk(Member& self) {
  wait_until(self, [&] { return is_given_up(self) || self.team->turn == self.share.count; });
  show_token(self);
}

}  // namespace

void await_end_of_loop(Member& self) {
  if (std::exchange(self.share.is_ahead, false)) await_last_chunk(self);
}

void give_up_turns(Team& team) {
  for (const Member& member : team.members) {
    if (member.share.is_in_chunk && has(member.share, ShareFlags::ordered)) return;
  }
  for (Member& member : team.members) {
    team.given_up = std::max(team.given_up, member.share.number);
    // The host's engine can follow only one of them from here.
    if (member.number != 0 && is_with_host(member) &&
        (member.share.is_in_chunk || has(member.share, ShareFlags::round_robin))) {
      member.audience = Audience::nobody;
      --team.guests;
    }
  }
}

}  // namespace tbda::openmp

using namespace tbda::openmp;

void __tbda_omp_share(Word directive, Word count, Word total, Word chunk, Word flags, Word token) {
  Member& self = innermost_member();
  if ((flags & ShareFlags::everyone) != 0) {
    count = self.team->members.size();
  } else {
    record(Step::share, directive, total, chunk, count);
  }
  self.share = {.number = self.share.number + 1,
                .count = count,
                .inner_count = std::max<Word>(count != 0 ? total / count : 0, 1),
                .chunk = std::clamp<Word>(chunk, 1, std::max<Word>(count, 1)),
                .flags = flags,
                .token = token};
  assign_work(self);
}

void __tbda_omp_bounds(Word /*directive*/, Word first, Word step, Word limit) {
  Share& share = innermost_member().share;
  share.first_value = first;
  share.step = step;
  share.limit = limit;
}

void __tbda_omp_enter(Word /*directive*/, Word opening) {
  Member& self = innermost_member();
  Team& team = *self.team;
  if (self.number == 0) {
    team.hosted = self.share.number;
    team.turn = 0;
    team.is_open = true;
  } else if (self.share.has_work) {
    await_turn(self);
    if (!is_given_up(self)) {
      ++team.guests;
      change_audience(self, Audience::first);
      record(Step::guest, 0, reinterpret_cast<Word>(__builtin_frame_address(0)), self.stack_top);
      opening = 0;
    }
  }
  if (opening != 0) tbda::process::append(opening);
  if (self.share.has_work) start_chunk(self);
}

void __tbda_omp_iterate(Word /*directive*/) {
  Member& self = innermost_member();
  if (self.share.next == self.share.chunk_end) move_to_next_chunk(self);
  ++self.share.next;
}

void __tbda_omp_exit(Word /*directive*/, Word closing) {
  Member& self = innermost_member();
  Team& team = *self.team;
  end_chunk(self);
  if (is_with_host(self)) {
    self.share.is_ahead = self.number != 0 && !is_given_up(self) && team.turn != self.share.count;
    if (self.share.is_ahead) return;
    await_last_chunk(self);
    if (!std::exchange(team.is_open, false)) return;
  }
  if (closing != 0) tbda::process::append(closing);
}

void __tbda_omp_leave(Word /*directive*/) {
  Member& self = innermost_member();
  Team& team = *self.team;
  self.share.is_ahead = false;
  if (self.number == 0) {
    wait_until(self, [&] { return team.guests == 0; });
    show_token(self);
  } else if (is_with_host(self)) {
    --team.guests;
    change_audience(self, Audience::own);
  }
}

Word __tbda_omp_own(Word what) {
  using tbda::abi::Own;
  Member& self = innermost_member();
  const Share& share = self.share;
  switch (static_cast<Own>(what)) {
    case Own::thread:
      return self.number;
    case Own::first:
      return counter_at(share, share.next);
    case Own::limit:
      return own_limit(share);
    case Own::stride:
      return share.step * (1 + (share.next == share.chunk_end ? gap_after_chunk(self) : 0));
    case Own::is_last:
      return share.runs_last ? 1 : 0;
    case Own::is_turn:
      return takes_section(self) ? 1 : 0;
  }
  return 0;
}
