programs=$PROGRAMS/speculation

# build_both COMPILER ARGS...: makes serial and speculative.
build_both() {
  "$@" -Wno-unknown-pragmas -o serial -lm
  tbda cc --speculate "$@" -Wall -Wextra -Werror -fchecking=2 -o speculative -lm
}

# expect_serial_result THREADS CHUNK ARGS...: leaves the runtime's log in the file stderr.
expect_serial_result() {
  ./serial "${@:3}" >expected
  expect_status 0 env OMP_NUM_THREADS="$1" TBDA_SPECULATION_CHUNK="$2" TBDA_SPECULATION_LOG=1 \
    OMP_WAIT_POLICY=passive ./speculative "${@:3}"
  cmp expected stdout
}

# expect_refusal PATTERN DECLARATIONS BODY
expect_refusal() {
  printf '%s\nvoid f(int* a) {\n#pragma tbda speculate(a)\nfor (int i = 0; i < 9; i++) { %s; }\n}\n' \
    "$2" "$3" >refused.c
  expect_status 0 tbda cc --speculate gcc -fPIC -c refused.c
  expect_match "refused.c:4:1: warning: the loop stays serial, because it $1" stderr
}

test_random_indices_give_the_serial_result() {
  build_both gcc -O2 "$programs/indirect.c"
  for percent in 0 1 10 100; do
    for threads in 2 3 4 5 6 7 8; do
      expect_serial_result $threads $((threads * 5 % 13 + 1)) $((percent + threads)) $percent
      expect_match "indirect.c:14: 2000 iterations on $threads threads" stderr
      ((percent > 0)) || expect_match ' 0 squashed' stderr
    done
    expect_serial_result 2 0 1 $percent
  done
}

test_runtime_is_clean_under_thread_sanitizer() {
  gcc -O2 -w "$programs/indirect.c" -o serial
  tbda cc --speculate gcc -O2 -c "$programs/indirect.c"
  printf '#include "%s"\n' "$TESTSUITE"/../runtime/speculation/*.cpp >runtime.cpp
  g++ -std=c++20 -O1 -fsanitize=thread -I"$TESTSUITE/.." runtime.cpp indirect.o -lgomp -o speculative
  for percent in 0 10 100; do
    expect_serial_result 4 3 7 $percent
    expect_no_match ThreadSanitizer stderr
  done
}

test_chunks_that_fault_or_spin_on_stale_data_are_squashed() {
  for level in -O0 -O2; do
    build_both gcc $level "$programs/stale.c" "$programs/slowly.c"
    expect_serial_result 3 2
    expect_equal "$(grep -Ec ': 40 iterations .* [1-9][0-9]* squashed, until the loop ended' stderr)" 5
  done
}

test_true_fault_kills_the_program() {
  cat >crash.c <<'END'
int* pointers[100];
int value;
int main(void) {
  for (int i = 0; i < 100; i++) pointers[i] = i == 77 ? 0 : &value;
#pragma tbda speculate
  for (int i = 0; i < 100; i++) value += *pointers[i];
}
END
  build_both gcc crash.c
  expect_status 139 env OMP_NUM_THREADS=2 TBDA_SPECULATION_CHUNK=5 ./speculative
}

test_c_constructs() {
  for flags in -O0 '-O2 -g' '-O3 -flto'; do
    build_both gcc $flags -frounding-math "$programs/shapes.c"
    expect_serial_result 4 1
    expect_serial_result 3 7
    expect_equal "$(cut -d: -f3 stderr | sort -u | wc -l)" 7  # all marks but the nested one
  done
}

test_floating_point_flags_and_rounding_are_the_serial_loops() {
  build_both gcc -O2 -frounding-math "$programs/flags.c"
  expect_serial_result 3 5
  expect_equal "$(grep -E ' [1-9][0-9]+ iterations on 3 threads' stderr | cut -d: -f3 | sort -u | wc -l)" 4
  expect_serial_result 2 0
}

test_cpp_constructs() {
  for level in -O0 -O2; do
    build_both g++ $level "$programs/containers.cpp"
    expect_serial_result 3 7
    expect_match ' [1-9][0-9]+ iterations on 3 threads' stderr
  done
}

test_callee_that_returns_in_memory() {
  cat >app.c <<'END'
#include <stdio.h>
struct wide { long parts[5]; };
static struct wide spread(long x) { return (struct wide){{x, x + 1, x * 2, x / 3, -x}}; }
long a[99] = {7};
int main(void) {
#pragma tbda speculate(a)
  for (int i = 1; i < 99; i++) a[i] = spread(a[i / 2]).parts[i % 5];
  for (int i = 0; i < 99; i++) printf("%ld\n", a[i]);
}
END
  build_both gcc -O2 -fno-inline app.c
  expect_serial_result 3 4
}

test_loop_that_does_not_pay_goes_back_to_serial() {
  cat >chain.c <<'END'
#include <stdio.h>
unsigned a[2];
int main(void) {
#pragma tbda speculate(a)
  for (int i = 0; i < 20000000; i++) a[i % 2] = a[1 - i % 2] * 3 + 1;
  printf("%u\n", a[0]);
}
END
  build_both gcc -O2 chain.c
  expect_serial_result 2 0
  expect_match 'until it was slower than the serial loop' stderr
}

test_refusals_give_the_reason() {
  expect_refusal "calls 'printf', whose effects" '#include <stdio.h>' 'printf("%d", a[i])'
  expect_refusal "calls 'g', whose effects" 'void g(void); static void h(void) { g(); }' 'h()'
  expect_refusal "calls 'g', which another library may replace" 'void g(int* a) { ++*a; }' 'g(a)'
  expect_refusal 'calls a function through a pointer' 'void (*g)(void);' 'g()'
  expect_refusal "calls 'g' recursively" 'static int g(int n) { return n ? g(n - 1) : 1; }' 'a[i] = g(i)'
  expect_refusal 'has a volatile access' 'volatile int v;' 'a[i] = v'
  expect_refusal "uses 't', of which each thread has its own" '_Thread_local int t;' 'a[i] = t'
  expect_refusal "calls '__errno_location'" '#include <errno.h>' 'a[i] = errno'
  expect_refusal 'holds an asm statement' '' '__asm__("")'
  expect_refusal 'has a local array of variable length' '' 'int b[a[0]]; b[i] = 1; a[i] = b[0]'
}

test_misplaced_and_malformed_marks_are_errors() {
  printf 'void f(int* a) {\n#pragma tbda speculate(a)\n  a[0] = 1;\n}\n' >misplaced.c
  expect_status 1 tbda cc --speculate gcc -c misplaced.c
  expect_match 'misplaced.c:2:.*must stand on the line before' stderr
  printf 'void f(int* a) {\n#pragma tbda speculate(a[0])\n  while (*a) a++;\n}\n' >malformed.c
  expect_status 1 tbda cc --speculate gcc -c malformed.c
  expect_match 'malformed.c:2:.*error: expected' stderr
}

# mark SOURCE ARGS...: profiles it with those arguments, and leaves the plan in the file plan.json.
mark() {
  tbda cc gcc -O2 "$1" -o app
  tbda run -o app.tbda -- ./app "${@:2}" >/dev/null
  tbda parallelize app.tbda --speculate --apply --format=json >plan.json
}

test_parallelize_marks_a_loop_whose_conflicts_depend_on_the_data() {
  for percent in 0 1; do
    grep -v '#pragma' "$programs/indirect.c" >app.c
    mark app.c 1 $percent
    expect_json '.directives[0] | .line == 13 and .construct == "speculative"' plan.json
    build_both gcc -O2 -fopenmp app.c
    expect_serial_result 3 5 2 100
    expect_match 'app.c:14: 2000 iterations on 3 threads' stderr
  done
  expect_match '^  #pragma tbda speculate\(a\)$' app.c
  mark app.c 1 1
  expect_json '[.declined[] | select(.line == 14).reason] == ["it has a directive already"]' plan.json
}

test_parallelize_speculates_only_where_it_must_and_can() {
  cat >app.c <<'END'
#include <stdio.h>
int a[1000], b[1000]; int mix(int x) { for (int r = 0; r < 30; r++) x = (x * 5 + r) % 999; return x; }
void affine(int* to, int* from) {
  for (int i = 0; i < 1000; i++) to[i] = from[i] + i;
}
int main(void) {
  affine(a, b);
  for (int i = 1; i < 1000; i++) a[i] = a[i - 1] / 2 + b[i];
  for (int i = 0; i < 1000; i++) if ((b[i] = i) == 500) puts("half");
  int k = 0; while (b[k] < 900) { a[k] = mix(b[k]); k++; }
  printf("%d\n", a[k - 1]);
}
END
  mark app.c
  expect_json '[.directives[] | [.line, .construct]] | sort == [[4, "parallel"], [10, "speculative"]]' plan.json
  expect_json '[.declined[] | select(.line >= 8) | [.line, .reason]] | sort ==
    [[8, "it is sequential: flow dependence on a"], [9, "speculation cannot undo its I/O"]]' plan.json
  build_both gcc -O2 -fopenmp app.c
  expect_serial_result 2 7
}

test_marked_program_can_still_be_profiled() {
  tbda cc gcc -Wall -Werror "$programs/indirect.c" -o app
  tbda run -o app.tbda -- ./app 1 10 >/dev/null
  tbda report app.tbda --format=json >report.json
  expect_json 'any(.loops[]; .line == 14 and .iterations == 2000)' report.json
}
