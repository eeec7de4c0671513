#include "runtime/openmp/team.h"

#include <alloca.h>
#include <link.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

#include "runtime/openmp/stuck_tasks.h"

namespace tbda::openmp {
namespace {

using abi::Audience;

// With two, no thread has neighbours on both sides, and only one runs what the first leaves out.
constexpr int default_threads = 3;

constinit thread_local Member* innermost = nullptr;
constinit thread_local Member* running = nullptr;

struct Extent {
  Word begin = 0;
  Word end = 0;
};

/// That of the modules which were loaded at the start. It lies in one piece, around any of it.
Extent thread_local_storage() {
  static constinit thread_local Extent known;
  if (known.end != 0) return known;
  known.begin = known.end = reinterpret_cast<Word>(&known);
  const auto add_if_adjacent = [](dl_phdr_info* module, std::size_t, void* has_grown) {
    constexpr Word padding = 4096;
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      const Word begin = reinterpret_cast<Word>(module->dlpi_tls_data);
      const Word end = begin + segment.p_memsz;
      if (segment.p_type != PT_TLS || begin > known.end + padding || end + padding < known.begin)
        continue;
      *static_cast<bool*>(has_grown) |= begin < known.begin || end > known.end;
      known = {std::min(known.begin, begin), std::max(known.end, end)};
    }
    return 0;
  };
  for (bool has_grown = true; std::exchange(has_grown, false);)
    dl_iterate_phdr(add_if_adjacent, &has_grown);
  return known;
}

void use_futex(Member& member, int operation, int value) {
  const int error = errno;
  syscall(SYS_futex, &member.has_baton, operation, value, nullptr, nullptr, 0);
  errno = error;
}

void take_baton(Member& self) {
  while (self.has_baton.exchange(0, std::memory_order_acquire) == 0)
    use_futex(self, FUTEX_WAIT_PRIVATE, 0);
  self.own_outlet = process::exchange_outlet(self.team->outlet);
}

void give_baton(Member& self, Member& next) {
  record(Step::thread, 0, next.number, static_cast<Word>(next.audience));
  self.team->outlet = process::exchange_outlet(self.own_outlet);
  next.has_baton.store(1, std::memory_order_release);
  use_futex(next, FUTEX_WAKE_PRIVATE, 1);
}

/// Another thread that can run, or null.
Member* next_after(const Member& self) {
  const std::span<Member> members = self.team->members;
  for (std::size_t offset = 1; offset < members.size(); ++offset) {
    Member& other = members[(self.number + offset) % members.size()];
    if (!other.has_ended && (other.awaited == nullptr || other.awaited->holds())) return &other;
  }
  return nullptr;
}

struct Region {
  Word directive;
  TbdaBody* body;
  void* data;
  int (*get_num_threads)();
  int (*get_thread_num)();
  Member* members;
  Team team;
};

void run_member(void* argument) {
  Region& region = *static_cast<Region*>(argument);
  Team& team = region.team;
  Member& self = region.members[region.get_thread_num()];
  if (self.number == 0) {
    team.members = {region.members, static_cast<std::size_t>(region.get_num_threads())};
    // libgomp may grant fewer threads than were asked for.
    if (team.members.size() == 1 && running == nullptr) team.flags |= abi::TeamFlags::alone;
    record(Step::fork, region.directive, team.members.size(), team.flags);
  } else {
    take_baton(self);
  }
  self.outer = std::exchange(innermost, &self);
  self.stack_top = reinterpret_cast<Word>(__builtin_frame_address(0));
  Member* const was_running = running;
  if (team.members.size() > 1) {
    running = &self;
    restart_polls();
  }
  const Extent storage = thread_local_storage();
  record(Step::start, 0, self.stack_top, storage.begin, storage.end);

  region.body(region.data);

  if (self.number == 0) {
    wait_until(self,
               [&] { return std::ranges::all_of(team.members.subspan(1), &Member::has_ended); });
    record(Step::join);
  } else {
    note_progress();
    self.has_ended = true;
    record(Step::end);
    Member* next = next_after(self);
    give_baton(self, next != nullptr ? *next : team.members[0]);
  }
  innermost = self.outer;
  running = was_running;
}

const Member* league_member() {
  const Member* member = innermost;
  while (member != nullptr && (member->team->flags & abi::TeamFlags::league) == 0)
    member = member->outer;
  return member;
}

}  // namespace

Member& innermost_member() {
  static constinit thread_local Member loner;
  static constinit thread_local Team no_team;
  if (innermost != nullptr) return *innermost;
  no_team.members = {&loner, 1};
  loner.team = &no_team;
  return loner;
}

Member* running_member() { return running; }

bool yield(Member& self) {
  Member* next = next_after(self);
  if (next == nullptr) return false;
  give_baton(self, *next);
  take_baton(self);
  return true;
}

void wait_for(Member& self, const Condition& condition) {
  note_progress();
  self.awaited = &condition;
  while (!condition.holds()) {
    if (yield(self)) continue;
    give_up_turns(*self.team);
    if (!condition.holds()) sched_yield();
  }
  self.awaited = nullptr;
}

void change_audience(Member& self, Audience audience) {
  if (self.audience == audience || self.audience == Audience::nobody) return;
  self.audience = audience;
  record(Step::thread, 0, self.number, static_cast<Word>(audience));
}

}  // namespace tbda::openmp

using namespace tbda::openmp;

void __tbda_omp_set_up(void (*set_num_threads)(int)) {
  static constinit std::atomic_flag is_done;
  if (!is_done.test_and_set()) set_num_threads(default_threads);
}

void __tbda_omp_parallel(Word directive, Word threads, Word flags, TbdaBody* body, void* data,
                         TbdaTeamStarter* start_team, int (*get_max_threads)(),
                         int (*get_num_threads)(), int (*get_thread_num)()) {
  const bool is_league = (flags & tbda::abi::TeamFlags::league) != 0;
  if (threads == 0) threads = is_league ? default_threads : get_max_threads();
  if (threads == 1) flags |= tbda::abi::TeamFlags::alone;
  threads = running != nullptr ? 1 : std::min<Word>(threads, tbda::abi::most_threads);

  auto* members = static_cast<Member*>(alloca(threads * sizeof(Member)));
  Region region{directive, body, data, get_num_threads, get_thread_num, members, {{}, flags}};
  for (unsigned number = 0; number < threads; ++number) {
    Member& member = *std::construct_at(&members[number]);
    member.team = &region.team;
    member.number = number;
    member.audience = number == 0 ? Audience::first : Audience::own;
  }
  record(Step::approach, directive);
  start_team(run_member, &region, threads, 0);
}

int __tbda_omp_get_team_num() {
  const Member* member = league_member();
  return member != nullptr ? static_cast<int>(member->number) : 0;
}

int __tbda_omp_get_num_teams() {
  const Member* member = league_member();
  return member != nullptr ? static_cast<int>(member->team->members.size()) : 1;
}

void __tbda_omp_fulfill_event() {}

void __tbda_omp_note(Word directive, Word step, Word a, Word b, Word c) {
  const auto kind = static_cast<Step>(step);
  follow_tasks(kind, a);
  if (kind == Step::once && b != 0 && running != nullptr) {
    unsigned& open = running->initialisations;
    open = a != 0 ? open + 1 : std::max(open, 1U) - 1;
  }
  if (kind == Step::misread ? a == 0 : innermost == nullptr && kind != Step::task) return;
  if (kind == Step::lock && b == 0) return;
  record(kind, directive, a, b, c);
}
