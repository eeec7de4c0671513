# `tbda run --budget`, `--only` and `--sample`: less is observed, and verdicts say so.

run_with() {
  tbda cc gcc -O2 "$PROGRAMS/phases.c" -o app
  expect_status 0 tbda run "$@" -- ./app
}

test_a_chosen_loop_is_judged_and_the_others_are_not() {
  run_with --only spread
  expect_match 'partial: the run observed only the loops of spread' stderr
  expect_report '.partial and loop_in("spread").verdict == "parallel"
    and loop_in("recur").verdict == "unknown" and loop_in("recur").iterations == 20 * 99
    and loop_in("main").verdict == "unknown" and carried("main"; "output") == 0'
}

test_a_loop_is_named_by_its_file_and_line() {
  run_with --only "phases.c:$(grep -n 'b\[i - 1\]' "$PROGRAMS/phases.c" | cut -d: -f1)"
  expect_report 'carried("recur"; "flow") == 20 * 98 and loop_in("spread").verdict == "unknown"'
}

test_a_chosen_loop_takes_its_callees_along() {
  run_with --only main --only programs/none.c
  expect_match '--only programs/none.c names no loop' stderr
  expect_no_match '--only main names' stderr
  expect_report 'carried("recur"; "flow") == 20 * 98 and carried("main"; "output") > 0'
}

test_a_private_variable_needs_the_reads_after_its_loop() {
  run_with --only leave_last
  expect_report 'loop_in("leave_last") | .evidence == "sampled" and .sampling.watched_share == 1
    and (.directive.text | contains("lastprivate(last)"))'
}

test_samples_give_verdicts_with_their_limits() {
  run_with --sample 8
  expect_report 'carried("recur"; "flow") == 3 * 98 and loop_in("recur").verdict == "sequential"
    and (loop_in("spread") | .verdict == "parallel" and .evidence == "sampled"
      and (.sampling.watched_share * 20 | round) == 3 and .sampling.longest_distance == 99)'
}

test_a_budget_counts_all_iterations_and_judges_by_windows() {
  tbda cc gcc -O2 "$PROGRAMS/phases.c" -o app
  expect_status 0 tbda run --budget 2 -- ./app 500000
  expect_match 'partial: the run observed only windows' stderr
  expect_report 'loop_in("recur").iterations == 500000 * 99 and loop_in("recur").verdict == "sequential"
    and loop_in("main").verdict == "sequential"
    and (loop_in("spread") | .verdict == "parallel" and .evidence == "sampled"
      and .sampling.watched_share < 1)'
}

test_conflicts_are_counted_against_the_iterations_that_were_watched() {
  cat >uneven.c <<'END'
double a[10001];
void scan(int n) { for (int i = 1; i <= n; i++) a[i] = a[i - 1] / 2 + 1; }
int main(void) { for (int step = 0; step < 100; step++) scan(step % 2 ? 10000 : 100); }
END
  tbda cc gcc -O2 uneven.c -o app
  tbda run --sample 2 -- ./app
  expect_report 'loop_in("scan") | .verdict == "sequential" and .conflict_probability == 0.99'
}

test_signals_leave_the_counts_of_a_budget_exact() {
  cat >timer.c <<'END'
#include <signal.h>
#include <sys/time.h>
volatile sig_atomic_t ticks;
void tick(int number) { ticks++; }
unsigned a[4096], x;
void scatter(void) { for (int i = 0; i < 5000; i++) a[(x = x * 1664525 + 1) >> 20]++; }
int main(void) {
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, 0);
  for (int step = 0; step < 100000; step++) scatter();
}
END
  tbda cc gcc -O2 timer.c -o app
  tbda run --budget 3 -- ./app
  expect_report '.partial and loop_in("scatter").iterations == 100000 * 5000'
}

test_a_budget_leaves_a_proof_as_it_is() {
  cat >proved.c <<'END'
int a[100];
int main(void) {
  for (int step = 0; step < 5000000; step++)
    for (int i = 0; i < 100; i++) a[i] += i;
}
END
  tbda cc gcc -O2 proved.c -o app
  tbda run --budget 2 -- ./app
  expect_report '.partial and .loops[1].evidence == "proved"'
}

test_bad_selections_are_refused() {
  expect_error 'at least 1' tbda run --sample 0 -- true
  expect_error 'budget' tbda run --budget 1 -- true
  expect_error 'leave out --only' tbda run --budget 3 --only main -- true
  expect_error 'needs a name' tbda run --only '' -- true
  expect_error 'without --trace' tbda run --only main --trace app.trace -- true
}
