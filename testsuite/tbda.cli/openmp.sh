OPENMP=$PROGRAMS/openmp

# expect_marks COMPILER SOURCE FLAGS...: each directive is judged as its line says, and no other line is.
expect_marks() {
  tbda cc "$1" -fopenmp -fchecking -w "${@:3}" "$OPENMP/$2" -o app
  tbda run -o app.tbda -- ./app
  expect_status 1 tbda check app.tbda --format=json
  jq -r '.directives[] | "\(.line) \(.status) \(.witness.kind // "") \(.witness.remedy // "")"' stdout >found
  grep -n ' check: ' "$OPENMP/$2" | sed 's/:.* check: / /' >marks
  expect_equal "$(cut -d' ' -f1,2 found)" "$(cut -d' ' -f1,2 marks)"
  while read -r line status kind remedy; do
    expect_match "^$line $status $kind.*$remedy" found
  done <marks
}

test_c_directives_are_judged_as_marked() {
  expect_marks gcc clauses.c -O0
  expect_marks gcc clauses.c -O2 -g
}

test_indirect_sharing_is_judged_as_marked() { expect_marks gcc sharing.c -O1; }

test_protection_is_judged_as_marked() { expect_marks gcc protection.c -O0; }

test_cxx_directives_are_judged_as_marked() { expect_marks g++ regions.cpp -O1 -g; }

test_fortran_directives_are_judged_as_marked() { expect_marks gfortran clauses.f90 -O1; }

test_a_program_prints_what_it_does_with_gccs_own_team() {
  for name in meaning waits; do
    gcc -O1 -fopenmp "$OPENMP/$name.c" -o plain
    OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive ./plain >expected
    OMP_NUM_THREADS=1 profile "$OPENMP/$name.c" -O2 -fopenmp -fchecking -Wall -Werror >printed
    cmp expected printed
    tbda check app.tbda --format=json -o "$name.json"
    expect_json '.passed and .totals["not-checked"] == 0' "$name.json"
  done
}

test_invalid_openmp_gets_gccs_own_errors() {
  cat >leaves.f90 <<'END'
subroutine search(a, n)
  !$omp parallel do
  do i = 1, n
    if (a > i) return
  end do
end
END
  cat >unnamed.c <<'END'
void fill(int *a) {
#pragma omp parallel for default(none)
  for (int i = 0; i < 9; i++) a[i] = i;
}
END
  cat >nested.cpp <<'END'
void valid() {
#pragma omp barrier
}
void invalid() {
#pragma omp critical
  {
#pragma omp barrier
  }
}
END
  for unit in 'gfortran leaves.f90' 'gcc -pipe unnamed.c' 'g++ nested.cpp'; do
    expect_status 1 $unit -fopenmp -c -o unit.o
    mv stderr expected
    expect_status 1 tbda cc $unit -fopenmp -c -o unit.o
    cmp expected stderr
    [[ ! -e unit.o ]]
  done
}

test_a_loop_that_threads_ran_apart_is_never_called_parallel() {
  cat >halves.c <<'END'
#include <omp.h>
int a[300];
int main(void) {
  for (int step = 0; step < 2; step++) {
#pragma omp parallel
    for (int i = 0; i < 50; i++)
      a[step * 150 + 50 * omp_get_thread_num() + i] = omp_get_thread_num() ? a[i] : 0;
  }
}
END
  profile halves.c -fopenmp
  expect_report '[.loops[] | [.verdict, .iterations, any(.obstacles[]; .kind == "divided-among-threads")]]
    == [["unknown", 2, true], ["unknown", 300, true]]'
  expect_status 1 tbda check app.tbda
  expect_match 'Two threads race on a' stdout
}

test_an_openmp_program_profiles_like_its_serial_form() {
  local filter='{loops: [.loops[]
    | {id, line, column, function, parent, invocations, iterations, verdict}],
    edges: [.edges[] | {kind, variable, carrier, count, distances, source: .source.line, sink: .sink.line}]}'
  profile "$OPENMP/steps.c" -O2
  tbda report app.tbda --format=json | jq "$filter" >serial.json
  expect_json '(.loops | length) == 6 and (.edges | length) > 10' serial.json
  for threads in 1 5; do
    OMP_NUM_THREADS=$threads profile "$OPENMP/steps.c" -O2 -fopenmp
    tbda report app.tbda --format=json | jq "$filter" | diff serial.json -
  done
}

test_a_trace_gives_the_same_profile() {
  tbda cc g++ -fopenmp "$OPENMP/regions.cpp" -o app
  tbda run -o live.tbda -- ./app
  tbda run --trace app.trace -- ./app
  tbda analyze app.trace -o replayed.tbda
  expect_status 1 tbda check live.tbda --all -o live.txt
  expect_status 1 tbda check replayed.tbda --all -o replayed.txt
  cmp live.txt replayed.txt
}

gate_program() {
  cat >app.c <<END
#include <stdlib.h>
double a[100000], b[100000];
int main(int count, char **words) {
  int unused = 0;
#pragma omp parallel for private(unused)
  for (int i = 1; i < 100000; i++) a[i] = a[$1] + i;
  for (int i = 0; i < 100000; i++) b[i] = a[i] * a[i] / (1 + a[i]);
  if (count > 1) abort();
}
END
}

test_the_exit_status_makes_it_a_gate() {
  gate_program i
  profile app.c
  expect_status 1 tbda check app.tbda
  expect_match 'has no directive.*-fopenmp' stdout

  profile app.c -fopenmp
  expect_status 0 tbda check app.tbda
  expect_match 'app.c:6: `private\(unused\)` is needless' stdout
  expect_match 'app.c:7: this loop has .* of the work and is parallel \(proved\), but has no threads' stdout

  expect_status 134 tbda run -o app.tbda -- ./app die
  expect_status 1 tbda check app.tbda
  expect_match 'fails: the profile is partial' stdout
}

test_each_format_has_both_lines_and_the_remedy() {
  gate_program 'i - 1'
  profile app.c -fopenmp
  expect_status 1 tbda check app.tbda --format=gcc
  expect_match '^app.c:6:3: error: `parallel for` is wrong: two iterations race on a. No clause' stdout
  expect_match '^app.c:6:[0-9]+: note: +iteration 1 writes a' stdout
  expect_match '^app.c:6:[0-9]+: note: +iteration 2 reads a' stdout
  expect_status 1 tbda check app.tbda --format=sarif
  expect_json '.runs[0].results[0] | .ruleId == "wrong-directive" and (.relatedLocations | length) == 2' stdout
}

test_a_patch_counts_the_directives_as_given() {
  gate_program i
  profile app.c -fopenmp
  tbda parallelize app.tbda --format=json -o plan.json
  expect_json '[.given[].line] == [6] and [.directives[].line] == [7] and .predicted_speedup > 3' plan.json
  tbda parallelize app.tbda --apply
  profile app.c -fopenmp
  expect_status 0 tbda check app.tbda --format=json
  expect_json '[.directives[].status] == ["proved", "proved"] and .undirected == []' stdout
  tbda limit app.tbda --format=json -o limit.json
  expect_json '[.. | .predicted_speedup? // empty] | length > 0 and all(. > 3)' limit.json
}

test_a_threads_own_write_of_a_flag_orders_nothing() {
  cat >own_flag.c <<'END'
#include <omp.h>
int a[8], b[8], busy[3];
int main(void) {
  int last = 0;
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < 8; i++) a[i] = i;
    int me = omp_get_thread_num();
    busy[me] = 0;
#pragma omp for nowait
    for (int i = 0; i < 8; i++) b[i] = i;
    while (busy[me]) {
#pragma omp flush
    }
    if (me == 1) last = a[0];
  }
  return last > 1;
}
END
  profile own_flag.c -O1 -fopenmp
  expect_status 1 tbda check app.tbda --format=json
  expect_json 'any(.directives[].witness; .kind == "no-barrier" and .variable == "a")' stdout
}

test_a_dependence_that_private_copies_cut_is_not_passed_over() {
  cat >turns.c <<'END'
int a[100];
int main(void) {
  int w[2] = {0, 0};
#pragma omp parallel for firstprivate(w) schedule(static, 1) num_threads(2)
  for (int i = 0; i < 100; i++) a[i] = w[(i + 1) % 2], w[i % 2] = i;
#pragma omp parallel for firstprivate(w)
  for (int i = 0; i < 100; i++) a[i] = i == 0 ? w[1] = 1 : i == 99 ? w[1] : 0;
}
END
  profile turns.c -fopenmp
  expect_report '[.loops[].verdict] == ["unknown", "unknown"]'
  expect_status 1 tbda check app.tbda --format=json
  expect_json '[.directives[].status] == ["not-checked", "not-checked"]' stdout
}

test_a_threads_own_work_counts_each_time_that_it_repeats() {
  cat >again.c <<'END'
#include <omp.h>
int a[3][20000], order[20000];
int main(void) {
  for (int step = 0; step < 11; step++) {
#pragma omp parallel
    {
      int *own = a[omp_get_thread_num()], last = step == 8 ? 19999 : 20000;
      for (int i = 1; i < last; i++)
        if (order[i] == 0) own[i] = own[i - 1] + 1;
    }
  }
}
END
  profile again.c -O1 -fopenmp
  expect_report '.loops[1] | [.invocations, .iterations] == [33, 33 * 19999 - 3]'
  expect_report '[.edges[] | select(.kind == "flow" and .carrier != null and .distances[0].vector[-1] == 1
    and .variable == "own").count] | add == 33 * 19998 - 3'
}

test_a_task_that_waits_for_later_code_ends_the_program() {
  cat >later.c <<'END'
#include <omp.h>
int main(int count, char **words) {
  volatile int is_set = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel num_threads(count)
#pragma omp single
  {
    omp_set_lock(&lock);
#pragma omp task
    if (count == 1) omp_set_lock(&lock); else while (!is_set) {}
    omp_unset_lock(&lock);
    is_set = 1;
  }
}
END
  tbda cc gcc -fopenmp later.c -o app
  for threads in '' 2; do
    TBDA_TASK_WAIT=1 expect_status 134 tbda run -o app.tbda -- ./app $threads
    expect_match 'a task has waited in vain for 1 s' stderr
    expect_status 1 tbda check app.tbda --format=json
    expect_json '.directives[-1] | .status == "not-checked" and (.reason | test("waited in vain"))' stdout
  done
}

test_a_construct_within_another_of_its_team_fails_the_check() {
  cat >within.c <<'END'
int a[4][4];
static void fill(int *row) {
#pragma omp for
  for (int i = 0; i < 4; i++) row[i] = i;
}
int main(void) {
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < 4; i++) fill(a[i]);
}
END
  profile within.c -fopenmp
  expect_status 1 tbda check app.tbda
  expect_match 'ran within another of its team' stdout
}

test_a_run_that_ends_within_a_region_fails_the_check() {
  cat >ends.c <<'END'
#include <stdlib.h>
int count;
int main(void) {
#pragma omp parallel
  count++, exit(0);
}
END
  profile ends.c -fopenmp
  expect_status 1 tbda check app.tbda
  expect_match 'ended within a parallel region' stdout
}

test_a_thread_finishes_an_initialisation_before_another_comes_to_it() {
  cat >once.cpp <<'END'
#include <atomic>
struct Node { Node *next; } nodes[10000];
std::atomic<int> visits;
int length() {
  for (Node *node = nodes; node != nullptr; node = node->next) ++visits;
  while (++visits < 10100) {}
  return visits;
}
int main() {
  for (int i = 1; i < 10000; i++) nodes[i - 1].next = &nodes[i];
  int sum = 0;
#pragma omp parallel reduction(+ : sum)
  {
    static const int known = length();
    sum += known;
  }
  return sum != 3 * 10100;
}
END
  tbda cc g++ -O1 -fopenmp once.cpp -o app
  timeout 60 tbda run -o app.tbda -- ./app
  tbda check app.tbda --format=json -o check.json
  expect_json '[.directives[].status] == ["observed"]' check.json
}

test_a_thread_finishes_with_a_stream_before_another_comes_to_it() {
  cat >locked.c <<'END'
#include <stdio.h>
int drawn;
int main(void) {
#pragma omp parallel
  {
    flockfile(stdout);
    while (__atomic_add_fetch(&drawn, 1, __ATOMIC_RELAXED) % 9 != 0) putchar('.');
    funlockfile(stdout);
    puts("");
  }
}
END
  cat >printing.f90 <<'END'
program printing
  integer :: links(8) = [2, 3, 4, 5, 6, 7, 8, 0], total = 0
  !$omp parallel reduction(+ : total)
  total = last()
  !$omp critical
  total = total + 1
  !$omp end critical
  print *, last()
  !$omp end parallel
contains
  integer function last()
    last = 1
    do while (links(last) /= 0)
      last = links(last)
    end do
  end function
end
END
  for unit in 'gcc locked.c' 'gfortran printing.f90'; do
    tbda cc $unit -O1 -fopenmp -fchecking -o app
    timeout 60 tbda run -o app.tbda -- ./app >printed
    expect_equal "$(wc -l <printed)" 3
    tbda check app.tbda --format=json -o check.json
    expect_json '[.directives[].status] == ["observed"]' check.json
  done
}

test_many_waits_for_semaphores_take_little_memory() {
  cat >posts.c <<'END'
#include <omp.h>
#include <semaphore.h>
enum { n = 12000 };
sem_t one, each[n];
int main(void) {
  sem_init(&one, 0, 0);
  for (int i = 0; i < n; i++) sem_init(&each[i], 0, 0);
#pragma omp parallel num_threads(2)
  {
    const int posts = omp_get_thread_num() == 0;
    for (int i = 0; i < 10 * n; i++) posts ? sem_post(&one) : sem_wait(&one);
    for (int i = 0; i < n; i++) posts ? sem_post(&each[i]) : sem_wait(&each[i]);
  }
}
END
  TBDA_MEMORY_LIMIT=300 profile posts.c -fopenmp
  expect_status 1 tbda check app.tbda --format=json
  expect_json '.directives[0].reason | test("it calls sem_")' stdout
}

test_a_signal_may_come_just_before_a_directive() {
  cat >ticks.c <<'END'
#include <signal.h>
#include <sys/time.h>
volatile int ticks;
int a[2];
void tick(int signal) { ticks++; }
void with_one(void) {
#pragma omp task
  a[0]++;
}
void with_two(void) {
  if (ticks < 0) {
#pragma omp task
    a[1]--;
  }
#pragma omp task
  a[1]++;
}
int main(void) {
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
  while (ticks < 3000) with_one(), with_two();
}
END
  profile ticks.c -O1 -fopenmp
  expect_status 1 tbda check app.tbda --format=json
  expect_json '[.directives[].status] == ["not-checked", "not-run", "not-checked"]
    and all(.directives[].reason // ""; test("partial") | not)' stdout
}

test_a_directive_that_a_module_exports_compiles() {
  cat >part.cpp <<'END'
export module part;
export inline void clear(int* a) {
#pragma omp parallel for
  for (int i = 0; i < 9; i++) a[i] = 0;
}
END
  printf '%s\n' 'import part;' 'int main() { int a[9]; clear(a); return a[8]; }' >app.cpp
  tbda cc g++ -std=c++20 -fmodules-ts -fopenmp part.cpp app.cpp -o app
  tbda run -o app.tbda -- ./app
  expect_status 1 tbda check app.tbda
  expect_match 'part.cpp:4: `for` is not checked' stdout
}

test_a_precompiled_header_keeps_its_directives() {
  cat >header.h <<'END'
int a[9], t;
static inline int racy(void) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(static, 2)
  for (int i = 0; i < 9; i++) sum += t = a[i];
  return sum;
}
END
  cat >app.c <<'END'
#include "header.h"
int main(void) {
#ifdef HAS_OWN
#pragma omp parallel
#pragma omp single
  a[0] = 0;
#endif
  return racy();
}
END
  for variant in 'gcc -UHAS_OWN' 'g++ -DHAS_OWN'; do
    rm -f header.h.gch
    for form in text precompiled; do
      [[ $form == text ]] || tbda cc $variant -fopenmp header.h
      tbda cc $variant -fopenmp -Winvalid-pch -Werror app.c -o app
      tbda run -o app.tbda -- ./app
      expect_status 1 tbda check app.tbda --all -o "$form.txt"
    done
    expect_match 'header.h:5: `parallel for` is wrong' precompiled.txt
    cmp text.txt precompiled.txt
  done
}
