# The plan that opens a report, and the next step that each loop gets.

# advice_at LINE: the sentences on the loop of that line of report.json, in the file advice.
advice_at() { jq -r --argjson line "$1" '.loops[] | select(.line == $line).advice[]' report.json >advice; }

simulation() {
  cat >app.c <<'C'
#include <math.h>
#include <stdlib.h>
#include "add.c"
double x[400], y[400], f[400], tiny[3];
int at[400], order[400];
void step(int n, int tiles) {
  for (int t = 0; t < tiles; t++)
    for (int i = 0; i < n; i++) y[i] = sin(x[i]) + cos(f[i]) + sin(x[i] / 3) + cos(x[i] / 5);
  for (int i = 0; i < n; i++)
    add(f, at[i], sin(y[i]) + cos(y[i]) + exp(y[i]));
  for (int i = 0; i < n; i++) x[i * i % 401 > 500 ? 0 : order[i]] = sin(f[i]) + cos(y[i]);
  for (int i = 0; i < n; i++) y[i] = sin(rand());
  for (int i = 0; i < 3; i++) tiny[i] = i;
}
int main(int argc, char** argv) {
  for (int i = 0; i < 400; i++) at[i] = i / 2, order[i] = 399 - i;
  for (int time = 0; time < 10; time++) step(400 * argc, argc);
}
C
  printf 'void add(double* to, int i, double amount) {\n  to[i] += amount;\n}\n' >add.c
  profile app.c -O1 -lm
  tbda report app.tbda --format=json -o report.json
}

test_the_plan_is_that_of_parallelize() {
  simulation
  for cores in 2 8; do
    tbda report app.tbda --cores $cores --format=json -o report.json
    tbda parallelize app.tbda --cores $cores --format=json -o patch.json
    expect_equal "$(jq -c '.plan | [.speedup, [.steps[] | select(.kind == "ready").loop]]' report.json)" \
      "$(jq -c '[.predicted_speedup, [.directives[].loop]]' patch.json)"
  done
  tbda parallelize app.tbda --observed --format=json -o patch.json
  expect_equal "$(jq .plan.reviewed_speedup report.json)" "$(jq .predicted_speedup patch.json)"
  expect_json '.plan | .speedup > 1.5 and (.steps | map(.saving) | . == (sort | reverse))
    and ([.steps[] | select(.line != 16) | [.line, .kind]] | sort)
      == [[8, "ready"], [9, "ready"], [11, "review"], [12, "blocked"]]' report.json
  expect_error 'at least 2' tbda report app.tbda --cores 1
}

test_every_format_opens_with_one_ranking() {
  simulation
  local speedup order
  speedup=$(printf %.2f "$(jq .plan.speedup report.json)")
  order=$(jq -r '[.plan.steps[:4][].line] | join(" ")' report.json)
  tbda report app.tbda --top 4 >text
  expect_match "^The program can run $speedup times as fast on 8 cores" <(head -1 text)
  expect_equal "$(sed -En 's/^ +[1-4] +(up to )?[0-9.]+% +[0-9]+ +[0-9.]+% .* app\.c:([0-9]+) .*/\2/p' text | xargs)" "$order"
  expect_equal "$(sed -En 's/^Step .* at app\.c:([0-9]+) .*/\1/p' text | xargs)" "$order"
  tbda report app.tbda --format=gcc >notes
  expect_match "^app.c:8:.*step 1 saves .* speedup of $speedup" <(head -1 notes)
  expect_equal "$(grep '; step [1-4] ' notes | cut -d: -f2 | xargs)" "$order"
}

test_a_loop_that_needs_more_says_so_first_and_shows_the_lines() {
  cat >app.c <<'C'
#include <math.h>
void add(double* to, int i, double amount);
double f[400000], y[400];
int at[400];
int main(void) {
  for (int i = 0; i < 400; i++) add(f, at[i], sin(y[i]) + cos(y[i]) + tan(y[i]) + exp(y[i]));
}
C
  printf 'void add(double* to, int i, double amount) {\n  to[i] += amount;\n}\n' >add.c
  profile app.c add.c -O1 -lm
  tbda report app.tbda --format=json -o report.json
  advice_at 6
  expect_match '^The directive alone would be wrong: it also needs 1 atomic update' <(head -1 advice)
  expect_match 'before the update of to at add\.c:2\.' advice
  expect_status 0 tbda report app.tbda
  expect_match ' needs 1 atomic update and a directive$' stdout
  grep -A2 'writes this into add\.c' stdout >lines
  expect_match '\+ +#pragma omp atomic' lines
  expect_match ' 2 \| +to\[i\] \+= amount;' lines

  echo >>add.c
  expect_status 0 tbda report app.tbda
  expect_match 'add\.c:2' stdout
  expect_no_match 'writes this into' stdout
}

test_evidence_is_explained_and_can_be_filtered() {
  simulation
  advice_at 11
  expect_match '^Observed means' advice
  expect_match 'assumes that no iteration touches an element of x .* An input that leads two iterations to one' advice
  cat >app.c <<'C'
int a[100], b[100], at[100];
void copy(int* to, int* from, int n) { for (int i = 0; i < n; i++) to[i] = from[i]; }
int main(void) {
  for (int i = 0; i < 100; i++) at[i] = i;
  for (int i = 0; i < 100; i++) a[at[i] * i % 10000 / (i + !i)] = i;
  for (int i = 1; i < 100; i++) b[i] = b[i - 1] + 1;
  copy(a, b, 100);
}
C
  profile app.c
  for case in proved:4 guarded:2 observed:5; do
    tbda report app.tbda --evidence "${case%:*}" --format=json -o report.json
    expect_json "[.loops[].line] == [${case#*:}] and .edges == []" report.json
    expect_status 0 tbda report app.tbda
    expect_match "app\.c:${case#*:} +[a-z]+ +parallel \(${case%:*}\)" stdout
  done
  expect_match '^4 loops: 3 parallel \(1 proved, 1 guarded, 1 observed\), 1 sequential' stdout
  tbda report app.tbda --verdict sequential --format=json -o report.json
  expect_json '[.loops[].line] == [6] and [.edges[].storage] == ["b"]' report.json
}

test_loops_over_time_and_over_one_tile_point_inwards() {
  simulation
  advice_at 17
  expect_match 'as steps through time do\. Leave it serial, and parallelise .*\(app\.c:8\)' advice
  advice_at 7
  expect_match '^One iteration gives threads nothing to share.*\(app\.c:8\)' advice
  expect_no_match 'larger input' advice
  advice_at 13
  expect_match '^The plan leaves it serial' advice
}

test_each_sequential_loop_gets_a_step_that_can_be_followed() {
  cat >app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
struct node { struct node* next; int value; } nodes[50];
struct utsname names[3];
int a[50], b[50], sum, best, where;
void plain(int*);
int main(void) {
  for (int i = 1; i < 50; i++) nodes[i - 1].next = &nodes[i];
  for (struct node* n = nodes; n; n = n->next) n->value = 1;
  for (int i = 0; i < 50; i++) b[i] = sum += i;
  for (int i = 1; i < 50; i++) a[i] = a[i - 1] + 1;
  for (int i = 1; i < 50; i++) b[i] = b[i / 2] + 1;
  for (int i = 0; i < 50; i++) b[i / 2] = i;
  for (int i = 0; i < 50; i++) printf("%d\n", a[i]);
  for (int i = 0; i < 50; i++) b[i] = rand();
  for (int i = 0; i < 50; i++) if (a[i] > best) best = a[i], where = i;
  for (int i = 0; i < 3; i++) uname(&names[i]);
  for (int i = 0; i < 3; i++) plain(&a[i]);
  return where < 0;
}
C
  echo 'void plain(int* p) { *p = 0; }' | gcc -c -x c - -o plain.o
  profile app.c plain.o >printed
  tbda report app.tbda --format=json -o report.json
  while read -r line words; do
    advice_at "$line"
    expect_match "$words" advice
  done <<'END'
10 collect the nodes in an array
11 Compute sum from the loop's counter
12 a recurrence in a
13 meet in b at varying distances
14 write to the same places in b
15 input or output at app\.c:15
16 left in rand\(\)
17 each thread finds its own best and where
19 Build plain with `tbda cc`
18 the library's uname
END
  expect_no_match 'tbda cc' advice
}

test_no_step_has_a_test_that_the_run_would_fail() {
  profile "$TESTSUITE/../examples/blur.c" -O2 >printed
  tbda report app.tbda --format=json -o report.json
  expect_json '[.plan.steps[] | select(.line == 13).kind] == ["blocked"]' report.json
}

test_a_long_fortran_directive_can_be_pasted() {
  {
    printf 'real :: a(4000)\ndo i = 1, 4000\n'
    printf '  a_rather_long_name_%s = sin(real(i))\n' {1..8}
    printf '  a(i) = 0 &\n'
    printf '    + a_rather_long_name_%s &\n' {1..8}
    printf '    + 1\nend do\nprint *, a(9)\nend\n'
  } >app.f90
  tbda cc gfortran app.f90 -o app
  tbda run -o app.tbda -- ./app >expected
  tbda report app.tbda --loop 1 | grep -F '!$omp' >directive
  expect_match 'a_rather_long_name_8' directive
  sed -i '1r directive' app.f90
  gfortran -fopenmp app.f90 -o threaded
  ./threaded | cmp - expected
}
