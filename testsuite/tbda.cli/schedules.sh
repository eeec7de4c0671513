# New schedules for loop nests. FIRST_SEED and SEEDS run more random ones.

KERNELS=$TESTSUITE/../bench/schedules

# build_with_profile COMPILER ARGUMENTS...: builds `plain`, and `new` with app.tbda. Leaves the remarks in stderr.
build_with_profile() {
  "$@" -O3 -ffp-contract=off -o plain
  expect_status 0 tbda cc --use app.tbda ${THREADS:+--threads} "$@" -O3 -g -Wall -Werror -ffp-contract=off \
    -fchecking=2 -fopt-info-vec-optimized-missed -o new
}

# force COMPILER FILE FLAGS...: builds the program on standard input plainly, and with every nest
# rescheduled that can be. They must print the same. Leaves the remarks in stderr.
force() {
  cat >"$2"
  "$@" -O2 -ffp-contract=off -lm -o plain
  expect_status 0 tbda cc "$@" -fplugin-arg-tbda-reschedule-all ${THREADS:+-fplugin-arg-tbda-threads} \
    "${LEVEL:--O2}" -ffp-contract=off -fchecking=2 -fopt-info-vec-optimized-missed -lm -o new
  ./plain >expected
  OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive ./new >got
  cmp expected got
}

test_random_nests_give_the_plain_bits() {
  python3 -B "$TESTSUITE/schedules/compare_builds.py" --first "${FIRST_SEED:-0}" --count "${SEEDS:-60}" >&2
}

# expect_kernels_tiled COMPILER ARGUMENTS...
expect_kernels_tiled() {
  tbda cc "$@" -I"$TESTSUITE/.." -O1 -o app
  tbda run -o app.tbda -- ./app 40 >/dev/null
  build_with_profile "$@" -I"$TESTSUITE/.."
  expect_equal "$(grep -c 'nest rescheduled: .*tiled' stderr)" 4
  expect_equal "$(grep -c 'nest rescheduled: .*jammed' stderr)" 3
  expect_match 'loop vectorized' stderr
  for side in 1 15 67 300; do
    expect_equal "$(OMP_WAIT_POLICY=passive ./new $side | tail -1)" "$(./plain $side | tail -1)"
  done
}

test_flattened_arrays() { expect_kernels_tiled gcc -DFLAT "$KERNELS/pointers.c"; }
test_rows_of_a_fixed_length() { expect_kernels_tiled gcc -DSIDE=300 "$KERNELS/pointers.c"; }
test_vectors() { expect_kernels_tiled g++ "$KERNELS/vectors.cpp"; }
test_arrays_of_assumed_shape() { expect_kernels_tiled gfortran -fno-inline "$KERNELS/shapes.f90"; }

test_variable_length_arrays_on_threads() {
  THREADS=1 expect_kernels_tiled gcc "$KERNELS/pointers.c"
  expect_equal "$(grep -c 'nest rescheduled: .*on threads' stderr)" 4
  teams() { OMP_NUM_THREADS=2 OMP_DISPLAY_AFFINITY=true OMP_WAIT_POLICY=passive ./new "$1" 2>&1 | grep -c 'thread' || true; }
  expect_equal "$(teams 20)" 0
  expect_equal "$(teams 300)" 2
  ldd new >libraries
  expect_no_match libtbda libraries
}

test_compare_shows_the_expected_gain() {
  tbda cc gcc -DFLAT -I"$TESTSUITE/.." "$KERNELS/pointers.c" -o app
  tbda run -o app.tbda -- ./app 40 >/dev/null
  tbda compare app.tbda --format=json >compare.json
  expect_json 'def gain(f): first(.regions[] | select(.function == f)).expected_gain;
    gain("product") > 5 and gain("gram") > 5 and gain("run_kernels") == null' compare.json
  expect_status 0 tbda compare app.tbda
  expect_match 'New schedule: about [0-9.]+ times as fast' stdout
}

test_a_nest_that_is_left_alone_has_a_reason() {
  cat >app.c <<'C'
#include <stdio.h>
double a[90][90], b[90][90];
int at[90], n = 90;
void gather(void) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][at[j]] += i; }
void print(void) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) printf("%g", a[j][i]); }
void copy(void) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) b[i][j] = a[i][j] + 1; }
int main(void) { gather(), print(), copy(); }
C
  profile app.c >/dev/null
  build_with_profile gcc app.c -fno-inline
  expect_match 'app.c:4:.*not rescheduled, because a subscript is not affine' stderr
  expect_match 'app.c:5:.*not rescheduled, because it calls printf' stderr
  expect_match 'app.c:6:.*not rescheduled, because its best schedule would run [01]\.[0-9]+ times as fast' stderr
}

test_builds_are_reproducible_and_ccache_sees_a_new_profile() {
  local build=(gcc -O2 -DFLAT -I"$TESTSUITE/.." "$KERNELS/pointers.c")
  tbda cc "${build[@]}" -o app
  tbda run -o app.tbda -- ./app 40 >/dev/null
  tbda cc --use app.tbda "${build[@]}" -c -o first.o
  export CCACHE_DIR=$PWD/cache
  tbda cc --use app.tbda ccache "${build[@]}" -c -o second.o
  cmp first.o second.o
  tbda run -o app.tbda -- ./app 2 >/dev/null
  tbda cc --use app.tbda ccache "${build[@]}" -c -o third.o
  expect_status 1 cmp first.o third.o
}

test_threads_need_a_profile() {
  expect_error '--threads needs --use' tbda cc --threads gcc -c "$KERNELS/pointers.c"
}

test_threads_keep_the_rounding_mode_the_flags_and_errno_and_survive_a_fork() {
  THREADS=1 force gcc app.c <<'C'
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
double a[99], b[99];
__attribute__((noipa)) void roots(int n) { for (int i = 0; i < n; i++) b[i] = sqrt(a[i]) / 3; }
int main(void) {
  for (int i = 0; i < 99; i++) a[i] = 97.5 - i;
  roots(90);
  fesetround(FE_UPWARD), feclearexcept(FE_ALL_EXCEPT), errno = 0;
  roots(99);
  printf("%d %d\n", errno == EDOM, fetestexcept(FE_INVALID) != 0);
  for (int i = 0; i < 98; i++) printf("%a\n", b[i]);
  fflush(stdout);
  if (fork() == 0) return roots(90), puts("child") < 0;
  wait(NULL);
}
C
  expect_match 'app.c:8:.*on threads' stderr
}

test_gcc_does_not_distribute_new_loops() {
  LEVEL=-O3 force gcc app.c <<'C'
#include <stdio.h>
double last;
__attribute__((noipa)) void mix(long n, double a[][64], double b[][64], double c[][64], double* x) {
  double s = 0;
  long i = 0, j = 0;
  for (i = 0; i < n; i++) {
    s = c[4][i + 2];
    for (j = 0; j < n; j++) s = s + x[i] / 4 - c[i + 2][j + 2] * 0.25 * 0.5;
    for (j = 1; j < n; j++) {
      b[i][j + 2] = (a[i + 2][j] + x[j + 1] - c[i + 2][j]) / 4;
      c[i][j + 1] = c[i][j + 1] / 2 + b[i][j] / 4 - c[i][j] * 0.25 * 0.5;
      a[j + 2][i + 1] = a[j + 2][i + 1] / 2 + c[j][i] / 4 - c[i + 1][j] * 0.25 * 0.5;
    }
    a[4][i] = s / 4;
  }
  last = s + i + j;
}
double cells[4][64][64];
int main(void) {
  for (volatile int i = 0; i < 3 * 32 * 32; i++) cells[i % 3][i / 96][i / 3 % 32] = i % 17;
  mix(23, cells[0], cells[1], cells[2], cells[3][0]);
  for (int i = 0; i < 3 * 32 * 32; i++) printf("%a\n", cells[i % 3][i / 96][i / 3 % 32]);
}
C
  expect_match 'app.c:6:.*nest rescheduled' stderr
}

test_gcc_still_distributes_a_loop_with_pragmas() {
  cat >app.c <<'C'
void clear(int n, char* restrict a, char* restrict b) {
#pragma GCC ivdep
#pragma GCC unroll 1
  for (int i = 0; i < n; i++) a[i] = 0, b[i] = 1;
}
C
  echo 'int main(void) { return 0; }' >other.c
  tbda cc gcc other.c -o other
  tbda run -o app.tbda -- ./other
  gcc -O3 -fopt-info-loop-optimized=expected -c app.c
  tbda cc --use app.tbda gcc -O3 -fopt-info-loop-optimized=got -c app.c
  expect_match 'distributed' got
  cmp expected got
}

test_two_outer_loops_make_a_wavefront() {
  THREADS=1 force gcc app.c <<'C'
#include <math.h>
#include <stdio.h>
double best[40][40];
static inline double size_of(double value) { return floor(value); }
__attribute__((noipa)) void fold(int n) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      for (int k = i; k < j; k++) best[i][j] = best[i][j] / 2 + size_of(best[i][k] + 3) / (2 + best[k + 1][j]);
}
int main(void) { fold(37), printf("%a %a\n", best[0][36], best[5][20]); }
C
  expect_match 'app.c:6:.*skewed.*on threads' stderr
}

test_the_test_loads_only_what_the_nest_would() {
  force gcc app.c <<'C'
#include <stdio.h>
struct Grid { int columns; double* cells; };
volatile int tbda_rescheduled_runs;
__attribute__((noipa)) void twice(struct Grid* grid, long rows) {
  for (long i = 0; i < rows; i++)
    for (int j = 0; j < grid->columns; j++) grid->cells[j * rows + i] *= 2;
}
int main(void) {
  double cells[6] = {1, 2, 3, 4, 5, 6};
  twice(NULL, 0), twice(NULL, -9223372036854775807L - 1);
  twice(&(struct Grid){3, cells}, 2);
  printf("%g %g\n", cells[0], cells[5]);
  fprintf(stderr, "%d runs\n", tbda_rescheduled_runs);
}
C
  expect_status 0 ./new
  expect_match '^1 runs' stderr
}

test_a_falling_address_never_leaves_its_array() {
  force gcc app.c <<'C'
#include <stdio.h>
int main(int argc, char** argv) {
  int cells[256] = {0};
  for (int* end = cells + 256; end != cells; end -= 2) end[-1] = argc, end[-2] = 7;
  printf("%d %d\n", cells[0], cells[1]);
}
C
  expect_match 'nest rescheduled' stderr
}

test_restrict_in_an_inlined_callee_holds_only_within_one_call() {
  force gcc app.c <<'C'
#include <stdio.h>
static inline void halve(double* restrict to, const double* restrict from) { *to = *from / 2 + 1; }
__attribute__((noipa)) void sweep(double* a, double* b, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n - 1; j++) halve(a + j * n + i, b + (j + 1) * n + i - 1);
}
double cells[900];
int main(void) {
  sweep(cells, cells, 30);
  for (int i = 0; i < 900; i++) printf("%a\n", cells[i]);
}
C
  expect_match 'app.c:4:.*1 pair of arrays apart' stderr
}

test_a_dependence_of_other_inputs_loses_no_statement() {
  force gcc app.c -fwrapv -fno-strict-aliasing <<'C'
#include <stdio.h>
__attribute__((noipa)) void mix(long* a, int n, int m) {
  for (short i = n; i-- > 0;) {
    for (int j = 1; j <= n; j++)
      for (int k = 0; k < m; k++) a[232 + j * 33] = i, a[200 + i * 32 + k] ^= 5;
    ((int*)a)[201 + i * 33] += 1;
  }
}
long cells[2000];
int main(void) { mix(cells, 7, 6), printf("%d\n", ((int*)cells)[201]); }
C
}

test_a_divisor_that_the_nest_sets_is_not_used_ahead_of_it() {
  force gcc app.c <<'C'
#include <stdio.h>
__attribute__((noipa)) void count(int* a, int* b, int* divisor, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[j * 32 + i] = 3, b[j * 32 + i + 12 / *divisor] += 1;
}
int a[1024], b[1100];
int main(void) { count(a, b, a, 20), printf("%d\n", b[5]); }
C
}

test_a_member_is_not_loaded_once_its_object_may_be_gone() {
  force g++ app.cpp <<'C'
#include <sys/mman.h>
#include <cstdio>
struct Grid {
  int columns;
  __attribute__((noipa)) void last(double* cells, int rows) {
    if (rows == 0) munmap(this, sizeof *this);
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++) cells[j * 32 + i] += 1;
  }
};
int main() {
  void* page = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  static_cast<Grid*>(page)->last(nullptr, 0);
  std::puts("done");
}
C
  expect_match 'nest rescheduled' stderr
}

test_intricate_subscripts_are_declined_at_once() {
  force gcc app.c <<'C'
#define THRICE(step) step step step
void count(long* a, long n) {
  for (long i = 0; i < n; i++) {
    long h = i;
    THRICE(THRICE(THRICE(h = h < n ? h + 1 : h - n; h += h / 3;)))
    for (long j = 0; j < n; j++) a[j * n + h] += 1;
  }
}
int main(void) {}
C
  expect_match 'app.c:3:.*too intricate' stderr
}

test_memory_for_scalars_is_optional_and_leaves_errno_alone() {
  force gcc app.c <<'C'
#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>
float a[3000], last[3000];
__attribute__((noipa)) void sums(int n, int m) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < m; k++) sum += a[k] + j;
      last[j] = sum;
    }
}
int main(void) {
  setrlimit(RLIMIT_AS, &(struct rlimit){40 << 20, 40 << 20});
  errno = 0, sums(3000, 2);
  printf("%d %g\n", errno, last[7]);
}
C
  expect_match 'scalars expanded' stderr
}

test_a_unit_may_have_a_variable_called_free() {
  force gcc app.c -w <<'C'
int printf(const char*, ...);
static volatile int free;
double a[9][9], rows[9];
__attribute__((noipa)) void sums(int n) {
  for (int i = 0; i < n; i++) {
    double sum = free;
    for (int j = 0; j < n; j++) sum += a[j][i] + 1;
    rows[i] = sum;
  }
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += a[j][i] + 2;
    rows[i] += sum;
  }
}
int main(void) { sums(9), printf("%g\n", rows[3]); }
C
}

test_vectors_give_no_new_warning_and_no_mask_for_a_pointer() {
  force gcc app.c -msse4.2 -Wall -Werror <<'C'
#include <stdio.h>
double cells[1024];
void* marks[64];
__attribute__((noipa)) void scale(int n, int is_set) {
  double factor;
  if (is_set) factor = getchar();
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) cells[j * 32 + i] = is_set ? cells[j * 32 + i] * factor : 0;
}
__attribute__((noipa)) void mark(void* wanted, int n) {
  for (int i = 0; i < n; i++) marks[i] = (void*)(long)(marks[i] == wanted);
}
int main(void) { scale(9, 0), mark(NULL, 64), printf("%p\n", marks[5]); }
C
  expect_match 'nest rescheduled' stderr
}

test_threads_take_no_signal() {
  THREADS=1 force gcc app.c <<'C'
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
double a[99];
__attribute__((noipa)) void fill(int n) { for (int i = 0; i < n; i++) a[i] = i; }
int main(void) {
  fill(99);
  sigset_t set;
  sigemptyset(&set), sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1), usleep(20000);
  int number = 0;
  sigwait(&set, &number);
  printf("%d\n", number);
}
C
  expect_match 'on threads' stderr
}

test_a_library_with_threads_stays_loaded() {
  echo 'void fill(double* a, int n) { for (int i = 0; i < n; i++) a[i] = i; }' >fill.c
  tbda cc gcc -O2 -fplugin-arg-tbda-reschedule-all -fplugin-arg-tbda-threads -shared -fPIC fill.c -o fill.so
  readelf --dynamic fill.so >dynamic
  expect_match NODELETE dynamic
  expect_match libgomp dynamic
}

test_threads_get_copies_of_scratch_arrays() {
  THREADS=1 force gcc app.c <<'C'
#include <stdio.h>
double a[9][7][12], c[12][12], row[16];
#define NEST(name, first, end, start, test)                                  \
  __attribute__((noipa)) void name(int n, int m, double* sum) {              \
    for (int r = 0; r < n; r++)                                              \
      for (int q = 0; q < 7; q++) {                                          \
        for (int p = first; p < end; p++) {                                  \
          double s = start;                                                  \
          for (int k = 0; k < m; k++) s += a[r][q][k] * c[k][p];             \
          if (test) sum[p - 2] = s;                                          \
        }                                                                    \
        for (int p = 0; p < end; p++) a[r][q][p] = sum[p - 2] / 64;          \
      }                                                                      \
  }
NEST(scratch, 0, m, 1, 1)
NEST(shrinking, 0, m - r, 1, 1)
NEST(carried, 0, m, sum[p - 2], 1)
NEST(from_outside, 1, m, 1, 1)
NEST(sometimes, 0, m, 1, s > 8)
int main(void) {
  void (*nests[])(int, int, double*) = {scratch, shrinking, carried, from_outside, sometimes};
  for (volatile int run = 0; run < 5 * 10; run++) {
    for (volatile int i = 0; i < 9 * 7 * 12; i++) a[i / 84][i / 12 % 7][i % 12] = i % 5, c[i % 12][i % 11] = i % 3 / 2.0;
    nests[run % 5](run / 5, 12, row + 3);
    for (volatile int i = 0; i < 9 * 7 * 12; i++) printf("%a %a\n", a[i / 84][i / 12 % 7][i % 12], row[i % 16]);
  }
}
C
  expect_match 'app.c:15:.*scratch copied, on threads' stderr
  expect_no_match 'app.c:1[7-9]:.*scratch copied' stderr
}

test_the_profile_tells_which_stride_is_one() {
  cat >app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
__attribute__((noipa)) void raise(int n, double* a, int down, int across) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) a[i * down + j * across] += i;
}
int main(int count, char** words) {
  static double a[2 * 50 * 50];
  raise(50, a, atoi(words[1]), atoi(words[2]));
  printf("%g %g\n", a[77], a[2402]);
}
C
  tbda cc gcc app.c -o app
  tbda run -o app.tbda -- ./app 1 50 >/dev/null
  build_with_profile gcc app.c
  expect_no_match 'interchanged' stderr
  tbda run -o app.tbda -- ./app 50 1 >/dev/null
  build_with_profile gcc app.c
  expect_match 'app.c:4:.*interchanged.*unit strides' stderr
  expect_equal "$(./new 50 1) $(./new 1 50) $(./new 100 2)" '1 48 27 2 0 24'
  expect_status 0 tbda compare app.tbda
  expect_match 'New schedule' stdout
}

test_a_stride_of_one_does_not_vouch_for_a_load() {
  cat >app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
float marks[3000];
__attribute__((noipa)) void raise(int n, double* a, int down, int across, int is_marked, int* shift) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      if (is_marked) marks[*shift + i * 50 + j] = 1;
      if (across > 0) a[(i + *shift) * down + j * across] += i;
    }
}
int main(int count, char** words) {
  static double a[2 * 50 * 50];
  const int across = atoi(words[1]);
  raise(50, a, 50, across, 0, across > 0 ? &(int){1} : NULL);
  printf("%g\n", a[177]);
}
C
  tbda cc gcc app.c -o app
  tbda run -o app.tbda -- ./app 1 >/dev/null
  build_with_profile gcc app.c
  expect_equal "$(./new 1) $(./new 0)" '2 0'
}

# For the Atom, GCC runs single iterations until an address is aligned, and then relies on that.
test_a_copy_is_aligned_as_its_scratch_array() {
  THREADS=1 LEVEL=-O3 force gcc app.c -mtune=atom <<'C'
#include <stdio.h>
struct __attribute__((packed, aligned(16))) { char tag; float first; char gap[11]; float sum[64]; } work;
float a[9][64];
__attribute__((noipa)) void turn(int n, int m) {
  for (int r = 0; r < n; r++) {
    work.first = a[r][0] + r;
    for (int p = 0; p < m; p++) work.sum[p] = a[r][p] + 1;
    for (int p = 0; p < m; p++) a[r][p] = work.sum[m - 1 - p] + work.first;
  }
}
int main(void) { turn(9, 64), printf("%g %g\n", a[0][1], a[7][60]); }
C
  expect_match 'app.c:5:.*scratch copied' stderr
  expect_equal "$(<got)" '1 8'
}
