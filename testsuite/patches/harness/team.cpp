// Teams whose threads run one at a time, so that each run of a program is the same.
//
// A baton goes round from the highest thread down: 3, 2, 1, 0, 3 and so on. Its holder keeps it
// until it ends, waits or gives way. So the last iterations of a loop run first. The threads are
// real and outlive a region, as libgomp's do: each has its own stack, errno, rounding mode and
// thread-local variables.

#include "testsuite/patches/harness/team.h"

#include <pthread.h>
#include <semaphore.h>

#include <cfenv>

#include "testsuite/patches/harness/watch.h"

namespace harness {
namespace {

sem_t batons[most_threads];
int threads_started = 1;
int default_team_size = 1;
int teams_counted;
int idle_turns;
Team* active_team;
thread_local Member* current_member;

void await_baton(int thread) {
  while (sem_wait(&batons[thread]) != 0) {
  }
}

// Thread 0 always takes its turn: once finished, it waits for the rest.
void pass_baton(int from) {
  check_rewrites();
  int next = (from + active_team->size - 1) % active_team->size;
  while (next != 0 && active_team->members[next].finished) next--;
  sem_post(&batons[next]);
}

void take_part(Member& member) {
  current_member = &member;
  watch_accesses_as(member.number);
  member.team->body(member.team->data);
  check_rewrites();
  watch_accesses_as(unwatched);
  member.finished = true;
  idle_turns = 0;
}

void* serve(void* baton) {
  const int thread = static_cast<sem_t*>(baton) - batons;
  std::fesetround(FE_TONEAREST);  // As in a pool that an earlier region started.
  watch_stack(0);
  for (;;) {
    await_baton(thread);
    take_part(active_team->members[thread]);
    pass_baton(thread);
  }
}

void start_threads(int count) {
  if (threads_started == 1) sem_init(&batons[0], 0, 0);
  for (; threads_started < count; threads_started++) {
    sem_init(&batons[threads_started], 0, 0);
    pthread_t thread;
    if (pthread_create(&thread, nullptr, serve, &batons[threads_started])) fail("no thread starts");
  }
}

void run_in_turns(Team& team) {
  start_threads(team.size);
  teams_counted++;
  forget_accesses();
  active_team = &team;
  pass_baton(0);
  await_baton(0);
  take_part(team.members[0]);
  for (int thread = 1; thread < team.size; thread++) {
    while (!team.members[thread].finished) wait_for_others();
  }
  active_team = nullptr;
}

}  // namespace

void set_team_size(int threads) { default_team_size = threads; }

int take_count_of_teams() {
  const int count = teams_counted;
  teams_counted = 0;
  return count;
}

Member& this_member() {
  static Team alone;
  if (current_member) return *current_member;
  alone.size = 1;
  alone.members[0].team = &alone;
  return alone.members[0];
}

void run_team(void (*body)(void*), void* data, unsigned wanted_size, const SharedLoop& loop) {
  Team team{};
  team.size = active_team || wanted_size == 1 ? 1 : default_team_size;
  if (wanted_size > 1 && wanted_size < unsigned(team.size)) team.size = wanted_size;
  team.body = body;
  team.data = data;
  for (int thread = 0; thread < team.size; thread++) {
    team.members[thread].team = &team;
    team.members[thread].number = thread;
    team.members[thread].loop = loop;
  }
  Member* const outer = current_member;
  current_member = team.members;
  team.size > 1 ? run_in_turns(team) : body(data);
  current_member = outer;
}

void wait_for_others() {
  const Member& member = this_member();
  if (++idle_turns > 4 * most_threads) fail("deadlock: all threads wait");
  if (member.team->size == 1) return;
  pass_baton(member.number);
  await_baton(member.number);
}

void give_way() {
  idle_turns = 0;
  wait_for_others();
}

void barrier() {
  Team& team = *this_member().team;
  if (team.size == 1) return;
  const int passed = team.barriers_passed;
  if (++team.at_barrier == team.size) {
    team.at_barrier = 0;
    team.barriers_passed++;
    forget_accesses();
  }
  give_way();
  while (team.barriers_passed == passed) wait_for_others();
}

}  // namespace harness
