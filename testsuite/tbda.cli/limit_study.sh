# tbda limit, on programs whose speedups are known.

# study: builds standard input, and leaves the studies of its trace and its profile.
study() {
  cat >app.c
  tbda cc gcc -O1 app.c -o app
  tbda run --trace app.trace -- ./app
  tbda analyze app.trace -o app.tbda
  tbda limit app.trace --format=json "$@" >trace.json
  tbda limit app.tbda --format=json "$@" >profile.json
}

# expect_speedup FILE LINE MODEL CORES VALUE, within 3%.
expect_speedup() {
  expect_json ".loops[] | select(.line == $2) | .speedup.$3[\"$4\"] / $5 | . > 0.97 and . < 1.03" "$1"
}

test_independent_iterations_and_a_recurrence() {
  study <<'C'
int a[1024], b[1024];
int main(void) {
  for (int i = 0; i < 1024; i++) a[i] = i;
  for (int i = 4; i < 1024; i++) b[i] = b[i - 4] + 1;
}
C
  for file in trace.json profile.json; do
    expect_speedup $file 3 doall 8 8
    expect_speedup $file 3 doall unlimited 1024
    expect_speedup $file 4 doall 8 1
    expect_speedup $file 4 tls 64 4
    # An iteration of the first loop costs 2, and one of the second 4 with its addition.
    expect_json '.program.doall.unlimited | .loops == [1] and (.speedup - 6 / 4 | fabs) < 0.01' $file
    expect_json '.edges | length == 1 and .[0].variable == "b" and .[0].loop_speedup > 15' $file
  done
  # An iteration is a read, a write and the step, and the next need not wait for the step.
  expect_speedup trace.json 4 doacross 64 6
  expect_speedup profile.json 4 doacross 64 4
  expect_json '.positions == "recorded"' trace.json
  expect_json '.positions == "estimated"' profile.json
}

test_the_same_rate_of_conflicts_at_other_positions() {
  study <<'C'
int a[1000], b[1000];
int main(void) {
  for (int i = 0; i < 1000; i++) a[i] = a[i >= 960 ? i - 1 : i] + 1;
  for (int i = 0; i < 1000; i++) b[i] = b[i % 25 == 24 ? i - 1 : i] * 3 + 1;
}
C
  expect_speedup trace.json 3 doacross unlimited '(3000 / 83)'
  expect_speedup trace.json 4 doacross unlimited '(3000 / 5)'
  expect_speedup trace.json 4 tls unlimited '(1000 / 41)'
  expect_json '[.thresholds[].speedup] | . == sort and .[0] < .[-1]' trace.json
}

test_the_best_level_of_a_nest_depends_on_cores_and_costs() {
  study --fork-cost 100 <<'C'
int a[4][4000];
int main(void) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4000; j++) a[i][j] = i + j;
}
C
  expect_json '.program.doall | .["4"].loops == [1] and .["16"].loops == [2]' trace.json
}

test_a_shared_callee_is_not_chosen_within_a_chosen_loop() {
  study --fork-cost 10 <<'C'
int a[64][64], b[64];
void fill(int* row) { for (int j = 0; j < 64; j++) row[j] = j; }
int main(void) {
  fill(b);
  for (int i = 0; i < 64; i++) fill(a[i]);
}
C
  expect_json '.program.doall["16"].loops == [2]' profile.json
}

test_uneven_iterations_io_and_unknown_loops() {
  study <<'C'
#include <stdio.h>
int a[100][100];
volatile int port;
int main(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j <= i; j++) a[i][j] = 1;
  for (int i = 0; i < 100; i++) putchar(' ');
  for (int i = 0; i < 100; i++) a[0][i] = port;
}
C
  expect_speedup trace.json 5 doall unlimited 50.5
  expect_speedup profile.json 5 doall unlimited 50.5
  expect_speedup trace.json 7 tls 16 1
  expect_speedup trace.json 8 tls 16 1
  expect_json '.edges[0].kind == "io"' trace.json
}

test_both_passes_count_the_same_work() {
  study <<'C'
#include <setjmp.h>
#include <stdlib.h>
jmp_buf out;
int walk(int depth) {
  int sum = 0;
  for (int i = 0; i < 3; i++) sum += depth > 0 ? walk(depth - 1) : i;
  return sum;
}
void escape(int* p) { for (int i = 0;; i++) if ((p[i] = i) == 5) longjmp(out, 1); }
int main(void) {
  for (volatile int round = 0; round < 4; round++) {
    int* p = malloc(64);
    if (!setjmp(out)) escape(p);
    do *p = walk(3); while (*p == 0);
    free(p);
  }
}
C
  tbda report app.tbda --format=json >report.json
  expect_equal "$(jq -c '[.loops[].work]' trace.json)" "$(jq -c '[.loops[].work]' report.json)"
}

test_text_and_bad_input() {
  study <<<'int a[99]; int main(void) { for (int i = 1; i < 99; i++) a[i] = a[i - 1]; }'
  tbda limit app.tbda >text
  expect_match 'flow dependence on a' text
  expect_match 'give a trace' text
  expect_error 'at least 1' tbda limit app.tbda --chunk 0
  expect_error 'app\.c is not a TBDA profile' tbda limit app.c
}
