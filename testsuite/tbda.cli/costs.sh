# The cost model of `tbda limit` and `tbda parallelize`. Nothing here is timed.

# record [COMPILER FILE]: profiles the program on standard input.
record() {
  local compiler=${1:-gcc} file=${2:-app.c}
  cat >"$file"
  tbda cc "$compiler" -O1 "$file" -lm -o app
  tbda run -o app.tbda -- ./app >serial
}

plan() { tbda parallelize app.tbda --format=json "$@" >plan.json; }
bound() { tbda limit app.tbda --format=json "$@" >limit.json; }
expect_directives_on() { expect_equal "$(jq -c '[.directives[].line] | sort' plan.json)" "$1"; }

# teams ARGS...: how many threads the patched program starts, of two.
teams() {
  OMP_NUM_THREADS=2 OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team of %N' \
    OMP_WAIT_POLICY=passive ./patched "$@" 2>teams >threaded
  grep -c 'team of 2' teams || true
}

test_arithmetic_and_library_calls_have_a_cost() {
  record <<'C'
#include <math.h>
double a[1000], b[1000];
int main(void) {
  for (int i = 0; i < 1000; i++) a[i] = b[i];
  for (int i = 0; i < 1000; i++) a[i] = b[i] * 3 + 1;
  for (int i = 0; i < 1000; i++) b[i] = 1 / a[i];
  for (int i = 0; i < 1000; i++) a[i] = exp(b[i]);
  for (int i = 0; i < 1000; i++) if (i % 10 == 0) a[i] = exp(b[i]);
}
C
  bound
  expect_equal "$(jq -c '[.loops[] | (.cost - .work) / 1000 | round]' limit.json)" '[0,2,12,50,6]'
  expect_json '.cost == ([.loops[].cost] | add)' limit.json
}

test_the_prediction_follows_cost_and_not_work() {
  record <<'C'
#include <math.h>
double a[9000], b[9000];
int main(void) {
  for (int i = 0; i < 9000; i++) a[i] = i;
  for (int i = 1; i < 9000; i++) b[i] = sin(b[i - 1]);
}
C
  plan
  expect_json '.directives[0].work_share > 0.3 and .predicted_speedup < 1.05' plan.json
}

test_a_profile_shows_an_outsized_iteration() {
  record <<'C'
double a[8][100000];
int size[8] = {900, 900, 900, 100000, 900, 900, 900, 900};
int main(void) {
  for (int r = 0; r < 8; r++)
    for (int i = 0; i < size[r]; i++) a[r][i] = i * 0.5 + r;
}
C
  bound
  expect_json '.loops[0].speedup.doall["8"] - 106300 / 100000 | fabs < 0.001' limit.json
  plan --observed
  expect_directives_on '[5]'
  tbda merge app.tbda app.tbda -o app.tbda
  bound
  expect_json '.loops[0].speedup.doall["8"] - 106300 / 100000 | fabs < 0.001' limit.json
}

test_a_tiny_input_gets_a_directive_that_tests_the_size() {
  record <<'C'
#include <stdio.h>
#include <stdlib.h>
double x[100000], y[100000];
void relax(int n) {
  for (int i = 0; i < n; i++) x[i] = 0.5 * x[i] + y[i] + i;
}
int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1500;
  for (int step = 0; step < 20; step++) relax(n);
  printf("%g\n", x[n - 1]);
}
C
  plan --apply
  # An iteration costs 8, of which eight cores save 85%.
  expect_json '.directives[0] | .line == 5 and .evidence == "proved" and .test == null
    and .size_test == "n >= 2300"' plan.json
  expect_json '.predicted_speedup > 6' plan.json
  gcc -O2 -fopenmp app.c -o patched
  expect_equal "$(teams 1500)" 0
  cmp threaded serial
  expect_equal "$(teams 100000)" 2
}

test_a_size_test_does_not_hide_an_observed_directive_from_its_trial() {
  record <<'C'
#include <stdio.h>
int a[900], at[900];
int main(int argc, char** argv) {
  for (int i = 0; i < 900; i++) at[i] = i;
  int n = 900 / argc;
  for (int i = 0; i < n; i++) a[at[i]] = i;
  printf("%d\n", a[899]);
}
C
  plan --observed
  expect_json '.directives[] | select(.line == 6) | .size_test != null' plan.json
  plan --observed --cores 2 --keep-slow --build 'gcc -fopenmp app.c -o patched' --verify ./patched
  expect_json '.directives[] | select(.line == 6) | .size_test == null' plan.json
}

test_fortran_tests_the_size_too() {
  record gfortran app.f90 <<'F'
program main
  real(8) :: x(100000) = 0
  character(8) :: word = '1500'
  if (command_argument_count() > 0) call get_command_argument(1, word)
  read (word, *) n
  do k = 1, 20
    do i = 1, n
      x(i) = 0.5d0 * x(i) + i
    end do
  end do
  print *, x(n)
end program
F
  plan --apply
  expect_json '.directives[0] | .line == 7 and .evidence == "proved" and (.size_test | test("^n >= "))' plan.json
  gfortran -O2 -fopenmp app.f90 -o patched
  expect_equal "$(teams)" 0
  cmp threaded serial
  expect_equal "$(teams 100000)" 2
}

test_a_failing_size_test_costs_a_frequent_loop_nothing() {
  record <<'C'
double x[100000];
void smooth(int n) {
  for (int i = 0; i < n; i++) x[i] = 0.5 * x[i] + i;
}
int main(void) {
  smooth(100000);
  for (int step = 0; step < 2000; step++) smooth(4);
}
C
  plan --apply
  expect_json '.directives[0] | .directive == "parallel for" and .evidence == "proved"' plan.json
  expect_match '^  if \(n >= [0-9]+\) \{' app.c
  gcc -O2 -fopenmp app.c -o patched
}

test_only_a_count_that_can_grow_is_planned_larger() {
  record <<'C'
double a[100000], b[100000];
void fixed(void) { for (int i = 0; i < 500; i++) a[i] = a[i] * 0.5 + 1; }
void sized(int n) { for (int i = 0; i < n; i++) b[i] = b[i] * 0.5 + 1; }
int main(void) {
  for (int step = 0; step < 100; step++) { fixed(); sized(500); }
}
C
  plan --fork-cost 16000
  expect_directives_on '[3]'
  expect_json '.declined[] | select(.line == 2).reason | test("too little work")' plan.json
}

test_a_few_light_iterations_stay_serial() {
  record <<'C'
double a[5];
int main(void) { for (int i = 0; i < 5; i++) a[i] = i; }
C
  plan
  expect_directives_on '[]'
}

test_data_that_serial_code_shares_must_outgrow_the_cache() {
  record <<'C'
double alone[900000], shared[900000];
int main(int argc, char** argv) {
  int n = 1000 * argc;
  for (int step = 0; step < 50; step++) {
    for (int i = 0; i < n; i++) alone[i] = alone[i] * 0.5 + 1;
    for (int i = 0; i < n; i++) shared[i] = shared[i] * 0.5 + 1;
    for (int i = 1; i < n; i++) shared[i] = shared[i - 1] * 0.5 + shared[i];
  }
}
C
  plan
  expect_equal "$(jq -c '[.directives[] | [.line, .size_test]] | sort' plan.json)" \
    '[[5,"n >= 3700"],[6,"n >= 340000"]]'
}

test_loops_that_divide_their_data_differently_move_it() {
  record <<'C'
double a[900000], b[900000];
int main(int argc, char** argv) {
  int n = 1024 * argc;
  for (int step = 0; step < 50; step++) {
    for (int i = 0; i < n; i++) a[i] = a[i] * 0.5 + 1;
    for (int i = 0; i < n / 2; i++) { a[2 * i] *= 3; a[2 * i + 1] *= 5; }
    for (int part = n; part > 1; part /= 2) {
      for (int i = 0; i < part; i++) b[i] = b[i] * 0.5 + 1;
      for (int i = 0; i < n; i++) b[i] = b[i] * 0.5 + 1;
    }
  }
}
C
  plan
  expect_json 'def least(at): .directives[] | select(.line == at).size_test | ltrimstr("n >= ") | tonumber;
    least(5) == 3700 and least(9) > 6000' plan.json
}

test_a_sum_in_memory_moves_only_its_result() {
  record <<'C'
double sums[200], terms[200], total;
int main(int argc, char** argv) {
  int n = 200 / argc;
  for (int step = 0; step < 10; step++) {
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++) sums[i] += terms[k];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++) total = total * 0.5 + sums[k];
  }
}
C
  plan
  expect_json '.directives | length == 1 and .[0].line == 5 and .[0].size_test == null' plan.json
}

test_values_that_the_next_step_replaces_still_move() {
  record <<'C'
double planes[90000][16], total;
int main(int argc, char** argv) {
  int n = 2000 / argc;
  for (int step = 0; step < 50; step++) {
    for (int i = 0; i < n; i++)
      for (int k = 0; k < 16; k++) planes[i][k] = step * 0.5 + i;
    for (int i = 0; i < n; i++)
      for (int k = 0; k < 16; k++) total = total * 0.5 + planes[i][k];
  }
}
C
  plan
  expect_equal "$(jq -c '[.directives[] | [.line, .size_test]]' plan.json)" '[[5,"n >= 17000"]]'
}

test_many_small_loops_are_not_negligible_together() {
  {
    echo 'int a[1200][300];'
    for ((k = 0; k < 1200; k++)); do
      echo "void fill$k(void) { for (int i = 0; i < 300; i++) a[$k][i] = i; }"
    done
    echo 'int main(void) {'
    for ((k = 0; k < 1200; k++)); do echo "fill$k();"; done
    echo '}'
  } | record
  plan --fork-cost 10
  expect_json '.directives | length == 1200' plan.json
}

test_speculation_never_makes_a_plan_worse() {
  record <<'C'
double x[50000], y[50000];
int at[50000];
int main(void) {
  for (int i = 0; i < 50000; i++) at[i] = 49999 - i;
  for (int i = 0; i < 50000; i++) y[at[i]] = x[i] * 2;
  int k = 0;
  while (at[k] > 0) { x[k] = 1; k++; }
}
C
  for cores in 2 8 64; do
    plan --observed --cores $cores
    mv plan.json unmarked.json
    plan --observed --cores $cores --speculate
    expect_json ".predicted_speedup >= $(jq .predicted_speedup unmarked.json)" plan.json
  done
  plan --observed --speculate
  expect_equal "$(jq -c '[.directives[].construct]' plan.json)" '["parallel","parallel"]'
  expect_json '.declined[] | select(.line == 7).reason | test("too light")' plan.json
}

test_the_limit_study_shows_what_a_patch_reaches() {
  record <<'C'
#include <stdio.h>
int a[80000], b[80000];
int main(void) {
  for (int i = 0; i < 80000; i++) a[i] = i;
#define EACH(i) for (int i = 0; i < 80000; i++)
  EACH(i) b[i] = i;
}
C
  rm app.c
  bound --cores 8
  # Half of the run is eight times as quick, where all of it could be.
  expect_json '.patch.default | .loops == [1] and (.speedup - 16 / 9 | fabs) < 0.01
    and (.share_of_bound - 2 / 9 | fabs) < 0.01 and .predicted_speedup < .speedup' limit.json
  expect_json '.patch.observed == .patch.default' limit.json
  tbda limit app.tbda --cores 8 >text
  expect_match '^  default +1\.78 +22% +1\.7. +1$' text
}

test_an_older_profile_has_work_for_its_cost() {
  tbda limit "$TESTSUITE/fixtures/v1.tbda" --format=json >limit.json
  expect_json '.cost >= .work and .program.doall["8"].speedup > 1 and .patch.default.speedup == 1' limit.json
}
