# Loops without an exact model that go to threads as they are. FIRST_SEED and SEEDS run more
# random programs.

PROGRAMS=$TESTSUITE/tbda.cli/programs/whole_loops

# expect_as_marked COMPILER FILE FLAGS...: with every loop on threads that can be, the program must get
# the remarks that its comments expect, and print what its plain build does. Leaves its `log`.
expect_as_marked() {
  local build=("$1" "$PROGRAMS/$2" "${@:3}" -O2 -g -ffp-contract=off -lm) line pattern
  "${build[@]}" -o plain
  expect_status 0 tbda cc "${build[@]}" -fplugin-arg-tbda-reschedule-all -fplugin-arg-tbda-threads \
    -fchecking=2 -fopt-info-vec-optimized-missed -o new
  while IFS=: read -r line pattern; do
    expect_match "$2:$line:.*tbda: loop (not on threads, because .*)?${pattern#*expect: }" stderr
  done < <(grep -n 'expect: ' "$PROGRAMS/$2")
  ./plain >expected 2>/dev/null
  OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive ./new >got 2>log
  diff expected got >&2
}

# expect_ran threads|serial NAME...
expect_ran() {
  local name
  for name in "${@:2}"; do expect_match "^$name: $1\$" log; done
}

test_c() {
  expect_as_marked gcc loops.c
  expect_ran threads orbits gather scatter multiply rows 'shift far' classify sort tally logarithms \
    'read errno' 'read errno in a nest' 'write errno'
  expect_ran serial 'orbits of none or one' 'gather in place' 'scatter twice to one place' \
    'multiply in place' 'rows that overlap' 'shift near' 'classify the table' total
}

test_cxx() {
  expect_as_marked g++ loops.cpp
  expect_ran threads halve pick
  expect_ran serial 'pick in place' checked
}

test_fortran() {
  expect_as_marked gfortran loops.f90
  expect_ran threads roots
  expect_ran serial 'repeated keys'
}

# GCC may keep `probe` in a register. A stretch that wrote it back unchanged would undo another's store.
test_ofast_adds_no_store_to_a_thread() {
  cat >app.c <<'C'
double probe, cells[999], out[999];
int key[999];
void look(int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = cells[key[i]] / 3;
    if (i == k) probe = i;
  }
}
C
  tbda cc gcc -Ofast -c app.c -fplugin-arg-tbda-reschedule-all -fplugin-arg-tbda-threads \
    -fchecking=2 -fdump-tree-lim2=dump
  sed -n '/^void look.shared/,/^}/p' dump >stretch
  expect_match 'if \(probe_lsm_flag' stretch
}

test_random_programs_keep_their_results() {
  python3 -B "$TESTSUITE/patches/hunt.py" --threads --first "${FIRST_SEED:-0}" --count "${SEEDS:-12}" >&2
}

test_a_profile_only_chooses() {
  cat >app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
static double cells[400000];
static double settle(double value) {
  for (int i = 0; i < 50 && value > 1e-3; i++) value = value / (1 + value / 9);
  return value;
}
int main(int argc, char** argv) {
  const int n = atoi(argv[1]), by = atoi(argv[2]);
  double sum = 0;
  for (int i = 0; i < n; i++) cells[i + by] = settle(cells[i] + i);
  for (int i = 0; i < n; i++) cells[i] = settle(cells[i + BY] + 2);
  for (int i = 0; i < n; i++) sum += settle(cells[i]);
  printf("%a\n", sum);
}
C
  tbda cc gcc -DBY=0 app.c -o app
  tbda run -o app.tbda -- ./app 100 100 >/dev/null
  local build=(gcc -O2 -ffp-contract=off -DBY=1 app.c)
  "${build[@]}" -o plain
  expect_status 0 tbda cc --use app.tbda --threads "${build[@]}" -fopt-info-vec-optimized-missed -o new
  expect_match 'app.c:11:.*loop on threads; run-time tests: .*no conflicts' stderr
  expect_match 'app.c:12:.*not on threads, because its iterations conflict in cells' stderr
  expect_match 'app.c:13:.*not on threads, because the order of the updates of sum' stderr
  # run N BY TEAMS
  run() {
    OMP_NUM_THREADS=2 OMP_DISPLAY_AFFINITY=true OMP_WAIT_POLICY=passive ./new "$1" "$2" >got 2>teams
    expect_equal "$(cat got)" "$(./plain "$1" "$2")"
    expect_equal "$(grep -c thread teams || true)" "$3"
  }
  run 100000 100000 2
  run 100000 1 0
  run 20 20 0

  expect_status 0 tbda cc --use app.tbda --threads "${build[@]}" -ffast-math -fopt-info-vec -o new
  expect_match 'app.c:13:.*loop on threads' stderr
}
