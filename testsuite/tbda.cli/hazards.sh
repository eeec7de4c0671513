# Small programs in which something beside the loop's arrays could make a patch wrong. Each is
# profiled without an argument, and compared with its serial form on the argument 1.

# shellcheck source=testsuite/lib/patches.sh
source "$TESTSUITE/lib/patches.sh"

test_a_later_invocation_may_read_a_private_array_by_a_pointer() {
  expect_patch_builds app.c <<'C'
double out[9000], other[4];
int main(int argc, char **argv) {
  double t[4] = {0};
  for (int round = 0; round < 2; round++) {
    double *p = round == 1 && argc > 1 ? t : other;
    for (int i = 0; i < 9000; i++) {
      double first = p[0];
      for (int k = 0; k < 4; k++) t[k] = i + k;
      out[i] = first + t[i & 3];
    }
  }
  __builtin_printf("%g\n", out[0]);
}
C
  expect_match 'app.c:6: guarded.*lastprivate\(t\)' summary
}

test_a_cold_call_may_read_what_callees_keep_for_each_thread() {
  expect_patch_builds app.c <<'C'
double out[9000];
static double w[4];
static void dump(void) { __builtin_printf("%g\n", w[0]); }
static double f(int i) { for (int k = 0; k < 4; k++) w[k] = i + k; return w[i & 3]; }
void run(int verbose) {
  for (int i = 0; i < 9000; i++) { if (verbose && i == 0) dump(); out[i] = f(i); }
}
int main(int argc, char **argv) { run(0); run(argc > 1); }
C
  expect_match 'app.c:6: declined' summary
}

test_a_header_sees_no_threads_pointer() {
  expect_patch_builds app.c <<'C'
double out[9000], cells[20];
void run(double *restrict work, double *base) {
  for (long i = work - base; i < 9000; i++) {
    for (int k = 0; k < 8; k++) work[k] = i + k;
    out[i] = work[7] * work[0];
  }
}
int main(void) { run(cells + 2, cells); __builtin_printf("%g %g\n", out[1], out[2]); }
C
  expect_match 'app.c:3: declined' summary
}

test_an_atomic_stands_within_the_block_of_a_rewrite() {
  expect_patch_builds app.c <<'C'
long bins[64], cells[400];
int bin(long *work, int i) {
  for (int k = 0; k < 400; k++) work[k] = i + k;
  return work[399] * work[7] % 64;
}
void run(long *restrict work, long *restrict all) {
  for (int i = 0; i < 2000; i++)
    all[bin(work, i)] ^= i;
}
int main(void) { run(cells, bins); __builtin_printf("%ld\n", bins[8]); }
C
  expect_match 'omp atomic' app.c
}

test_an_atomic_would_swap_the_sides_of_an_update() {
  expect_patch_builds app.cpp <<'C'
long cells[64];
int places[200];
double out[200];
struct Bins { long *first; long &at(int k) { return first[k]; } };
double work(double x) { for (int k = 0; k < 900; k++) x = x / 2 + k; return x; }
int next(int *s) { return (*s = *s * 5 + 1) & 63; }
int skip(int *s) { for (int k = 0; k < 2; k++) *s = *s * 5 + 1; return *s & 63; }
int weight(int *s) { int t[4]; for (int k = 0; k < 4; k++) t[k] = *s & (k + 4); return t[*s & 3]; }
void add(Bins &h, int s) { for (int k = 0; k < 2; k++) h.at(skip(&s)) += s; }
void run(Bins &h) {
  for (int i = 0; i < 200; i++) { out[i] = work(i); int s = i; h.at(next(&s)) += s; }
  for (int i = 0; i < 200; i++) { out[i] = work(i); int s = i; h.at(skip(&s)) += weight(&s); }
  for (int i = 0; i < 200; i++) { out[i] = work(i); int k = i & 31; h.at(k++) += k; }
  for (int i = 0; i < 200; i++) { out[i] = work(i); add(h, i); }
  for (int i = 0; i < 200; i++) { out[i] = work(i); int s = i; h.at(next(&s))++; }
  for (int i = 0; i < 200; i++) { out[i] = work(i); int s = i, t = i; h.at(skip(&s)) += weight(&t); }
  for (int i = 0; i < 200; i++) { out[i] = work(i); int s = i; h.at(places[i]) += skip(&s) * s; }
}
int main() {
  Bins h{cells};
  run(h);
  for (long cell : cells) __builtin_printf("%ld\n", cell);
}
C
  for line in 11 12 13 14; do expect_match "app.cpp:$line: declined" summary; done
  for line in 15 16 17; do expect_match "app.cpp:$line: proved" summary; done
}

test_an_observed_atomic_swaps_no_sides_either() {
  MACHINE+=(--observed)
  expect_patch_builds app.cpp <<'C'
long cells[64];
double out[200];
double work(double x, int k) { return k == 0 ? x : work(x / 2 + k, k - 1); }
int skip(int *s) { for (int k = 0; k < 2; k++) *s = *s * 5 + 1; return *s & 63; }
void run(long *h) {
  for (int i = 0; i < 200; i++) { out[i] = work(i, 300); int s = i; h[skip(&s)] += s; }
  for (int i = 0; i < 200; i++) { out[i] = work(i, 300); int s = i; h[skip(&s)]++; }
}
int main() { run(cells); for (long cell : cells) __builtin_printf("%ld\n", cell); }
C
  expect_match 'app.cpp:6: declined' summary
  expect_match 'app.cpp:7: observed' summary
}

test_an_atomic_splits_no_statement() {
  expect_patch_builds app.cpp <<'C'
struct View { long *cells; long &at(int k) const { return cells[k]; } };
long bins[9];
int key[2000];
int main() {
  for (int i = 0; i < 2000; i++) {
    long term = i;
    for (int k = 0; k < 200; k++) term = term * 3 % 1001;
    View{bins}.at(key[i]) ^= term;
  }
  __builtin_printf("%ld\n", bins[0]);
}
C
}

test_a_callee_writes_no_member_back_under_its_callers_threads() {
  expect_patch_builds app.c <<'C'
struct { long a, b; } s;
int x[90000];
long out[8];
void add(int which) {
  for (int i = 0; i < 90000; i++) { if (which == 0) s.a += x[i]; if (which == 1) s.b += x[i]; }
}
int main(int argc, char **argv) {
  add(0);
  for (int w = 0; w < 8; w++) {
    if (argc > 1) add(w);
    for (int i = 0; i < 90000; i++) out[w] = (out[w] * 3 + x[i]) % 1001;
  }
}
C
  expect_match 'app.c:9: (proved|guarded)' summary
  expect_no_match tbda_member app.c
}

test_nothing_is_written_back_beside_the_programs_own_threads() {
  expect_declined app.c "no other thread of the program uses last" -pthread <<'C'
#include <pthread.h>
double last, out[900000];
void run(int n) { for (int i = 0; i < n; i++) if (out[i] >= 0) last += out[i]++; }
void *idle(void *none) { run(0); return none; }
int main(int argc, char **argv) {
  pthread_t other;
  if (argc > 1) pthread_create(&other, 0, idle, 0);
  run(900000);
}
C
}

test_a_macro_may_have_the_name_of_any_word_of_a_patch() {
  MACHINE=(--fork-cost 2000)
  expect_patch_builds app.c <<'C'
#define nowait 1
#define dynamic 2
#define count 900
long a[9000], b[9000], wide[2][40000];
static long sums[4];
static void fill(int i) { for (int k = 0; k < 4; k++) sums[k] = i + k; }
int main(void) {
  for (int round = 0; round < 50; round++) {
    for (int i = 0; i < 9000; i++) a[i] = a[i] * 3 % 907 + i;
    for (int i = 0; i < 9000; i++) b[i] = b[i] * 5 % 907 + i;
    a[0] = b[1];
  }
#define collapse(x) x
  for (int i = 0; i < 2; i++) for (int k = 0; k < 40000; k++) wide[i][k] = i + k % 907;
#define __builtin_memmove(to, from, size) 0
  for (int i = 0; i < 9000; i++) { fill(i); a[i] += sums[i & 3]; }
#define __typeof__(x) char
  int i = 300;
  while (i < 60 * count) { wide[0][i / 3] += i % 7; i += 3; }
#undef __typeof__
  while (i < 130 * count) { wide[1][i / 3] += i % 7; i += 3; }
  __builtin_printf("%ld %ld %ld %ld\n", a[7], b[90], wide[1][29999] + wide[0][199], sums[0]);
}
C
  expect_match 'app.c:9: proved' summary
  expect_no_match 'omp.*(nowait|collapse)' app.c
  expect_match 'app.c:16: declined.*the macro __builtin_memmove would change' summary
  expect_match 'app.c:19: declined.*canonical' summary
  expect_match 'app.c:21: (proved|guarded)' summary
}

test_any_comment_that_opens_with_the_sentinel_is_code() {
  for comment in '!$ now we save the roots' $'!$\troots' '!$ dollars per omp_unit'; do
    expect_declined app.f90 'would take the comment at app.f90:2' <<F
real, save :: a(900000)
$comment
do i = 1, 900000
  a(i) = sqrt(real(i))
end do
end
F
  done
}

test_an_if_protects_the_operand_of_a_logical_reduction() {
  expect_declined app.f90 'can be evaluated in every iteration' <<'F'
integer, save :: a(900000) = 12, b(900000) = 3
logical :: found
found = .false.
do i = 1, 900000
  if (found) cycle
  if (mod(a(i), b(i)) /= 0) found = .true.
end do
if (found) print *, 'found'
end
F
}

test_a_header_that_c_includes_gets_no_directive_of_cxx() {
  printf '%s\n' 'extern double total, data[90000];' 'static inline void add(void) {' \
    '  for (int i = 0; i < 90000; i++) total += data[i];' '}' >sum.h
  printf '%s\n' '#include "sum.h"' 'double total, data[90000];' 'void unused(void) {}' >data.c
  printf '%s\n' 'extern "C" {' '#include "sum.h"' '}' 'int main() { add(); }' >main.cpp
  tbda cc gcc -O1 -c data.c
  tbda cc g++ main.cpp data.o -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda parallelize app.tbda
  expect_match 'sum.h:3: declined.*C includes its header too' stderr
}

test_all_that_a_fortran_bound_reads_counts() {
  for bound in 'findloc(a, 0, 1)' 'maxval([k, 0])' 'size(a(2:k))' 'maxval(pair(k))'; do
    cat >app.f90 <<F
integer, save :: a(90000) = 1, b(90000) = 1
a(89000) = 0
k = 89000
best = 9
do i = 1, $bound
  k = b(i)
  a(i) = 0
  if (k < best) then
    best = k
    place = i
  end if
end do
print *, place
contains
function pair(n)
  integer :: pair(2)
  print *, 'asked'
  pair = n
end function
end
F
    tbda cc gfortran app.f90 -o app
    tbda run -o app.tbda -- ./app >/dev/null
    expect_status 0 tbda parallelize app.tbda
    expect_match 'app.f90:5: declined' stderr
  done
}

test_an_exit_on_another_thread_would_lose_output() {
  for setup in 'static thread_local struct Log { ~Log() { std::cout << 1; } } log' \
    'std::ios::sync_with_stdio(false)'; do
    expect_patch_builds app.cpp <<C
#include <cstdlib>
#include <iostream>
int a[90000];
int main() {
  $setup;
  for (int i = 0; i < 90000; i++) if (a[i]++ < 0) std::exit(1);
}
C
    expect_match "app.cpp:6: declined.*may exit" summary
  done
}

test_a_saved_block_is_no_saved_variable() {
  expect_patch_builds app.f90 <<'F'
subroutine roots()
  real(8) :: w(3000000)
  common /w/ k
  save /w/
  do i = 1, 90000
    w(i) = sqrt(real(i, 8))
  end do
  k = 77
  print *, w(k), sum(w(1:k))
end
call roots()
end
F
  expect_match '^ *!\$ save :: w' app.f90
}

test_a_variable_of_a_block_is_made_anew_each_time() {
  expect_patch_builds app.f90 <<'F'
type counts
  integer :: cells(20000) = 0
end type
real(8), save :: roots(90000)
do i = 1, 90000
  roots(i) = sqrt(real(i))
end do
do k = 1, 3
  block
    type(counts) :: fresh
    fresh%cells(5) = fresh%cells(5) + 1
    print *, fresh%cells(5), roots(7)
  end block
end do
end
F
}

test_the_destructors_of_a_body_run_before_others_may_go_on() {
  expect_patch_builds app.cpp <<'C'
unsigned long a[408];
static unsigned long mixed(unsigned long x) { for (int k = 0; k < 3000; k++) x = x * 3 + k; return x; }
struct Commit { unsigned long &to, from; ~Commit() { to = mixed(from); } };
int main() {
  for (int i = 8; i < 408; i++) {
    Commit last{a[i], a[i - 8]};
  }
  __builtin_printf("%lu\n", a[407]);
}
C
  expect_equal "$(grep -B1 'depend(source)' app.cpp | head -1 | xargs)" '}'
}

test_the_bounds_of_an_array_in_a_block_would_be_shared() {
  expect_declined app.f90 'share the size of a variable' <<'F'
real(8), save :: a(90000)
do i = 1, 90000
  k = 2 + mod(i, 40)
  block
    real(8) :: t(k)
    t = i
    a(i) = sum(t)
  end block
end do
end
F
}

test_no_variable_in_an_initial_value_of_another_file_is_threadprivate() {
  cat >work.f90 <<'F'
module work
  real(8), target :: w(8)
contains
  subroutine fill(x)
    w = x
  end subroutine
  subroutine run(a)
    real :: a(40000)
    do i = 1, 40000
      call fill(a(i))
      a(i) = w(2) * w(5)
    end do
  end subroutine
end module
F
  printf '%s\n' 'use work' 'real(8), pointer :: p => w(3)' 'real :: a(40000) = 1' 'call run(a)' \
    'print *, p' 'end' >main.f90
  tbda cc gfortran work.f90 main.f90 -o app
  tbda run -o app.tbda -- ./app >/dev/null
  expect_status 0 tbda parallelize app.tbda
  expect_match 'work.f90:9: declined' stderr
}

test_an_old_definition_cuts_its_argument() {
  expect_patch_builds app.c -std=gnu17 <<'C'
double rows[256][40];
void put(c, v) unsigned char c; int v; { for (int k = 0; k < 40; k++) rows[c][k] = rows[c][k] / 2 + v; }
void run(int n) {
  for (int i = 0; i < n; i++) put(i, i);
}
int main(int argc, char **argv) { run(argc > 1 ? 9000 : 256); __builtin_printf("%g\n", rows[7][0]); }
C
  expect_match 'app.c:4: declined' summary
}

test_temporaries_and_arguments_take_room_on_a_stack() {
  expect_patch_builds app.cpp <<'C'
struct Table {
  double cells[40000];
  Table(int i) { for (int k = 0; k < 40000; k += 9) cells[k] = i + k; }
} table(1);
double out[8];
double sum(Table t) { double s = 0; for (int k = 0; k < 40000; k += 9) s = s / 2 + t.cells[k]; return s; }
double pass(int i) { for (int k = 0; k < 1; k++) i += sum(table); return i; }
int main() {
  for (int i = 0; i < 8; i++) out[i] = Table(i).cells[9];
  for (int i = 0; i < 8; i++) out[i] += sum(table);
  for (int i = 0; i < 8; i++) out[i] += pass(i);
  __builtin_printf("%g\n", out[7]);
}
C
  for line in 9 10 11; do expect_match "app.cpp:$line: declined.*would not fit" summary; done
}

test_the_copies_of_several_loops_share_a_stack() {
  expect_patch_builds app.c <<'C'
static double w[20000];
double out[16];
static double f(int i) { for (int k = 0; k < 20000; k++) w[k] = i + k; return w[i]; }
int main(void) {
  double t[20000];
  for (int i = 0; i < 16; i++) out[i] = f(i);
  for (int i = 0; i < 16; i++) { for (int k = 0; k < 20000; k++) t[k] = i + k; out[i] += t[i]; }
  __builtin_printf("%g\n", out[7]);
}
C
  expect_match 'app.c:[67]: proved' summary
  expect_match 'app.c:[67]: declined.*with what other loops need' summary
}

test_variable_arguments_stay_in_their_function() {
  expect_declined app.c 'would move its va_start' <<'C'
#include <stdarg.h>
double y[400000];
void fill(int n, ...) {
  for (int i = 0; i < 400000; i++) { va_list all; va_start(all, n); y[i] = va_arg(all, double); va_end(all); }
}
int main(void) { fill(1, 2.0); }
C
}

test_a_lambda_may_be_declared_constexpr() {
  expect_patch_builds app.cpp <<'C'
double cells[90000];
int main() {
  auto fill = [to = cells](int n) constexpr { for (int i = 0; i < n; i++) to[i] = i; };
  double *from = cells;
  auto scale = [from](int n) constexpr { for (int i = 0; i < n; i++) from[i] *= 2; };
  fill(90000), scale(90000);
}
C
  expect_match 'app.cpp:5: declined.*constexpr' summary
}

test_two_instances_put_no_directive_within_another() {
  expect_patch_builds app.cpp <<'C'
template <class T> long find(const T *__restrict a, T *__restrict out, int rows, int columns) {
  long last = -1;
  for (int i = 0; i < rows; i++) {
    out[i] = i;
    for (int j = 0; j < columns; j++) if (a[(long)i * columns + j] > 0) last = (long)i * columns + j;
  }
  return last;
}
float a[200000] = {0, 1}, p[20000];
double b[200000] = {0, 1}, q[20000];
int main() { __builtin_printf("%ld %ld\n", find(a, p, 1, 200000), find(b, q, 20000, 10)); }
C
  expect_equal "$(grep -c 'omp parallel' app.cpp)" 1
}

test_a_serial_copy_makes_no_second_static() {
  expect_patch_builds app.cpp <<'C'
double out[9000];
void step(int verbose) {
  for (int i = 0; i < 9000; i++) {
    if (verbose && i == 0) __builtin_puts("again");
    out[i] = [&] { static double before[9000]; return before[i] += i; }();
  }
}
int main(int argc, char **) { step(0); step(argc > 1); __builtin_printf("%g\n", out[77]); }
C
}

test_any_directive_of_the_programs_own_counts() {
  echo '#define SHARED _Pragma("omp for")' >macros.h
  touch empty.h
  for lines in $'empty.h\n#pragma omp for' $'macros.h\nSHARED' $'empty.h\n#pragma omp \\\nfor' \
    $'empty.h\n#pragma omp parallel for /* tbda: proved */'; do
    expect_declined app.c 'whose file has directives' <<C
#include "${lines%%$'\n'*}"
double a[9000][50];
void fill(double *row) {
${lines#*$'\n'}
  for (int j = 0; j < 50; j++) row[j] = j;
}
int main(void) { for (int i = 0; i < 9000; i++) fill(a[i]); }
C
  done
}

test_a_maximum_from_before_the_loop_is_read_like_any_reference() {
  expect_patch_builds app.cpp <<'C'
#include <algorithm>
double a[9002];
int main(int argc, char **) {
  for (int i = 0; i < 9002; i++) a[i] = i + 2;
  const int k = argc > 1 ? 4000 : 9000;
  const double &most = std::max(a[k], a[k + 1]);
  for (int i = 0; i < 9000; i++) a[i] /= most;
  __builtin_printf("%g\n", a[8999]);
}
C
  expect_match 'app.cpp:7: guarded' summary
}

test_an_allocator_of_the_programs_own_may_keep_state() {
  for operator in 'void *operator new[](std::size_t size) { ++calls; return std::malloc(size); }' \
    'void operator delete[](void *block) noexcept { ++calls; std::free(block); }'; do
    printf '%s\n' '#include <cstdlib>' 'long calls;' "$operator" >allocator.cpp
    cat >app.cpp <<'C'
double *rows[90000];
int main() { for (int i = 0; i < 90000; i++) delete[] (rows[i] = new double[4]); }
C
    tbda cc g++ app.cpp allocator.cpp -o app
    tbda run -o app.tbda -- ./app
    expect_status 0 tbda parallelize app.tbda
    expect_match 'app.cpp:2: declined' stderr
  done
}

test_errno_and_the_locale_belong_to_a_thread() {
  for after in 'return errno == ERANGE' 'int *error = &errno; return *error' 'report()' \
    'setlocale(LC_ALL, "C")'; do
    expect_declined app.c 'its own errno and locale' <<C
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char words[200000][4];
long values[200000];
static inline void report(void) { puts(strerror(errno)); }
int main(void) {
  errno = 0;
  for (int i = 0; i < 200000; i++) values[i] = strtol(words[i], 0, 10);
  $after;
}
C
  done
}

test_no_address_of_a_copy_is_kept() {
  for keep in 'choose(&kept[i], t, i % 3)' 'find(&kept[i], t)' 'store(&kept[i], i % 3 ? t : other)'; do
    expect_patch_builds app.c <<C
char other[8], *kept[9000];
__attribute__((noinline)) void store(char **to, char *one) { *to = one; }
__attribute__((noinline)) void choose(char **to, char *one, int which) { *to = which ? one : other; }
__attribute__((noinline)) void find(char **to, char *in) { *to = __builtin_memchr(in, 0, 8); }
int main(void) {
  char t[8];
  for (int i = 0; i < 9000; i++) { for (int k = 0; k < 8; k++) t[k] = k * i; $keep; }
  __builtin_printf("%d\n", kept[1] == t);
}
C
    expect_match 'app.c:7: declined' summary
  done
}

test_no_address_of_a_copy_is_kept_in_fortran() {
  for keep in 'items(i) = item(t(1))' 'if (associated(p, t)) out(i) = 0'; do
    expect_patch_builds app.f90 <<F
type item
  real, pointer :: owner
end type
type(item), save :: items(9000)
real, target :: t(4)
real, pointer :: p(:)
real :: out(9000)
p => t
do i = 1, 9000
  t = i
  out(i) = t(2)
  $keep
end do
print *, sum(out), associated(items(1)%owner, t(1))
end
F
    expect_match 'app.f90:9: declined.*address of t' summary
  done
}

test_only_the_header_steps_the_counter() {
  for loop in 'i += step) { step = 2;' 'i++) { skip(&i, argc);' 'i += one()) {'; do
    expect_patch_builds app.c <<C
long a[9009], calls;
__attribute__((noinline)) void skip(int *counter, int argc) { if (argc > 1) ++*counter; }
__attribute__((noinline)) void count(void) { calls++; }
static inline int one(void) { count(); return 1; }
int main(int argc, char **argv) {
  int step = 1;
  for (int i = 0; i < 9000; $loop a[i] += i; }
  __builtin_printf("%ld %ld\n", a[8998], calls);
}
C
    expect_match 'app.c:7: declined' summary
  done
}

test_a_test_that_stands_for_another_needs_its_serial_copy() {
  expect_patch_builds app.c <<'C'
long total, cells[90000];
void show(int i) { if (i == 500) __builtin_printf("%ld\n", total); }
void (*warn)(int) = show;
void run(int width, int stride) {
  for (int i = 0; i < 4000; i++) {
    if (width > stride && stride > 0) warn(i);
    for (int j = 0; j < width; j++) cells[i * stride + j] = j;
    total += i;
  }
}
int main(int argc, char **argv) { run(argc > 1 ? 12 : 8, 10); }
C
  expect_match 'app.c:5: guarded.*, where' summary
}

test_a_constant_argument_is_never_written_back() {
  expect_patch_builds app.f90 <<'F'
subroutine run(a, x, m)
  real(8) :: a(4000), x
  do i = 1, 4000
    do k = 1, m
      x = i + k
      a(i) = a(i) + x * x
    end do
  end do
end
real(8) :: a(4000) = 0, x
call run(a, x, 8)
if (command_argument_count() > 0) call run(a, 0d0, 0)
print *, sum(a)
end
F
  expect_match 'app.f90:3: guarded' summary
}

test_a_stand_in_serves_no_constant_expression() {
  expect_patch_builds app.f90 <<'F'
real(8), save :: w(40000), a(50)
do i = 1, 50
  w = i
  select case (i)
  case (size(w) / 1000)
    a(i) = w(7)
  end select
end do
print *, sum(a)
end
F
}

test_a_number_of_threads_is_no_constant() {
  expect_patch_builds app.f90 <<'F'
!$ use omp_lib
integer, save :: a(90000)
n = 1
!$ n = omp_get_max_threads()
do i = 1, 90000
  a(i) = i
  do k = 2, n
    a(1) = a(1) * 0
  end do
end do
end
F
  expect_match 'app.f90:5: (guarded|declined)' summary
}

test_a_header_may_stand_in_for_openmp() {
  printf '%s\n' '#ifdef _OPENMP' '#include <omp.h>' '#else' '#define omp_get_max_threads() 1' '#endif' >team.h
  expect_patch_builds app.c <<'C'
#include "team.h"
int a[90000];
int main(void) {
  int threads = omp_get_max_threads();
  for (int i = 0; i < 90000; i++) { a[i] = i; for (int t = 1; t < threads; t++) a[0] *= 0; }
}
C
  expect_match 'app.c:5: (guarded|declined)' summary
}

test_an_own_directive_may_be_included_or_an_attribute() {
  for directive in '#pragma omp parallel for' '[[omp::directive(parallel for)]]'; do
    printf '%s\n' "$directive" 'for (int i = 0; i < 9000; i++) out[i] += w[3];' >finish.inc
    expect_patch_builds app.cpp -w <<'C'
static double w[8], out[9000];
__attribute__((noinline)) void fill(int i) { for (int k = 0; k < 8; k++) w[k] = i + k; }
int main() {
  for (int i = 0; i < 9000; i++) { fill(i); out[i] = w[2] * w[5]; }
#include "finish.inc"
  __builtin_printf("%g %g\n", out[3000], out[8999]);
}
C
    expect_match 'app.cpp:4: declined' summary
  done
}

test_a_serial_copy_repeats_no_static_of_a_local_function() {
  expect_patch_builds app.cpp <<'C'
double out[9000];
void step(int verbose) {
  for (int i = 0; i < 9000; i++) {
    if (verbose && i == 0) __builtin_puts("class");
    struct Memo { static double next(int i) { static double seen[9000]; return seen[i] += i; } };
    out[i] += Memo::next(i);
  }
  for (int i = 0; i < 9000; i++) {
    if (verbose && i == 0) __builtin_puts("lambda");
    if (i) [&] { static double seen[9000]; out[i] += seen[i] += i; }();
  }
}
int main(int argc, char **) { step(0); step(argc > 1); __builtin_printf("%g\n", out[77]); }
C
}

test_simd_keeps_a_store_ahead_of_a_load_of_its_own_iteration() {
  MACHINE=(--fork-cost 1 --sync-cost 100000)
  expect_patch_builds app.c -O2 <<'C'
struct { float x, y; } p[200000];
float seen[200000];
__attribute__((noinline)) void echo(int n, int lag, int k) {
  for (int i = lag; i < n; i++) {
    p[i].x += p[i - lag].x * 0.5f;
    seen[i] = p[i - k].x;
    p[i].y += p[i - lag].y * 0.5f;
  }
}
int main(int argc, char **argv) {
  for (int i = 0; i < 200000; i++) p[i].x = p[i].y = 1;
  echo(200000, 8, argc > 1 ? 0 : 8);
  __builtin_printf("%g\n", seen[77]);
}
C
  expect_match 'app.c:4: guarded.*simd' summary
}

test_simd_keeps_that_order_among_many_accesses() {
  expect_patch_builds app.c -O2 <<'C'
double p[18200], out[9000];
__attribute__((noipa)) void run(int k, int n) {
  for (int i = 0; i < n; i++) {
    double u = p[2 * i] + p[2 * i] * p[2 * i] * 0 + p[2 * i] - p[2 * i];
    double v = p[2 * i + 1] + p[2 * i + 1] * p[2 * i + 1] * 0 + p[2 * i + 1] - p[2 * i + 1];
    p[2 * i + 16] = u + 1;
    out[i] = p[2 * i + k];
    p[2 * i + 17] = v + 2;
  }
}
int main(int argc, char **argv) { run(argc > 1 ? 16 : 0, 9000); __builtin_printf("%g\n", out[8999]); }
C
  expect_match 'app.c:3: guarded.*simd' summary
}

test_simd_takes_no_two_pointers_that_are_the_same() {
  MACHINE=(--fork-cost 1 --sync-cost 100000)
  expect_patch_builds app.c -O2 <<'C'
float one[400000], other[400000], seen[200000];
__attribute__((noipa)) void echo(float *sound, const float *tap, float *restrict meter, int n) {
  for (int i = 8; i < n; i++) {
    sound[2 * i] += sound[2 * i - 16] * 0.5f;
    meter[i] = tap[2 * i];
    sound[2 * i + 1] += sound[2 * i - 15] * 0.5f;
  }
}
int main(int argc, char **argv) {
  for (int i = 0; i < 400000; i++) one[i] = other[i] = i % 13;
  echo(one, argc > 1 ? one : other, seen, 200000);
  __builtin_printf("%g\n", seen[77]);
}
C
  expect_match 'app.c:3: guarded.*simd' summary
}

test_simd_may_read_a_contiguous_element_again() {
  MACHINE=(--fork-cost 1 --sync-cost 100000)
  expect_patch_builds app.c -O2 <<'C'
unsigned a[200000], b[200000];
int main(void) {
  for (int i = 8; i < 200000; i++) { a[i] = a[i - 8] * 5 + i; b[i] = a[i] + 1; }
  __builtin_printf("%u\n", b[77]);
}
C
  expect_match 'app.c:3: proved.*simd' summary
}

test_all_instances_of_a_loop_must_want_the_same_header() {
  printf '%s\n' 'static void NAME(double *a) {' \
    '  for (int i = 0; i < LENGTH; i++) a[i] = i / 3.0;' '}' >fill.inc
  expect_patch_builds app.c <<'C'
#define NAME large
#define LENGTH 40000
#include "fill.inc"
#undef NAME
#undef LENGTH
#define NAME small
#define LENGTH 1e3
#include "fill.inc"
double a[40000];
int main(void) { large(a); small(a); __builtin_printf("%g\n", a[7]); }
C
  expect_match 'fill.inc:2: declined.*another instance' summary
}

test_simd_allows_for_neighbours_that_only_gcc_knows_of() {
  MACHINE=(--fork-cost 1 --sync-cost 100000)
  expect_patch_builds app.c -O2 <<'C'
float a[400064], seen[200000];
__attribute__((noipa)) void echo(long re, long k) {
  long im = re + 1;
  for (int i = 0; i < 200000; i++) {
    a[2 * i + 16 + re] = i;
    seen[i] = a[2 * i + k] + a[2 * i + re];
    a[2 * i + 16 + im] = -i;
  }
}
int main(int argc, char **argv) { echo(0, argc > 1 ? 16 : 0); __builtin_printf("%g\n", seen[50]); }
C
  expect_match 'app.c:4: guarded.*simd' summary
}

test_ofast_may_store_in_each_thread_what_one_iteration_sets() {
  expect_declined app.c '-Ofast does not promise' -Ofast <<'C'
double u[400000], probe;
__attribute__((noipa)) void step(int n, int k) {
  for (int i = 0; i < n; i++) {
    u[i] = u[i] * 0.5 + i;
    if (i == k) probe = u[i];
  }
}
int main(void) { step(400000, 9); }
C
}

test_ofast_may_store_into_the_elements_of_other_iterations() {
  cat >kernel.c <<'C'
double a[600][600], diagonal[600];
void fill(int i) {
  for (int j = 0; j < 600; j++) {
    a[i][j] += i + j;
    if (i == j) diagonal[j] = a[i][j];
  }
}
C
  cat >main.c <<'C'
void fill(int i);
int main(void) {
  for (int i = 0; i < 600; i++) fill(i);
}
C
  for option in -fno-allow-store-data-races -fallow-store-data-races; do
    tbda cc gcc -O2 "$option" -c kernel.c
    tbda cc gcc -O2 main.c kernel.o -o app
    tbda run -o app.tbda -- ./app
    tbda parallelize app.tbda "${MACHINE[@]}" >/dev/null 2>"summary$option"
  done
  expect_match 'main.c:3: proved' summary-fno-allow-store-data-races
  expect_match 'main.c:3: declined.*-Ofast does not promise' summary-fallow-store-data-races
}

test_ofast_leaves_a_conditional_store_to_its_own_element_parallel() {
  expect_patch_builds app.c -Ofast <<'C'
int u[600][600], edge[600];
__attribute__((noipa)) void relax(int n, int colour) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < 599; j++) {
      if ((i + j) % 2 == colour) u[i][j] = u[i - 1][j] + u[i + 1][j] + j;
      if (j == 1) edge[i] = u[i][j];
    }
}
int main(void) {
  relax(599, 0);
  relax(599, 1);
  __builtin_printf("%d %d\n", u[300][300], edge[300]);
}
C
  expect_match 'app.c:3: (proved|guarded)' summary
}

test_what_a_function_reads_for_the_header_counts() {
  cat >reader.c <<'C'
unsigned short first_zero(const int *a) { int k = 0; while (k < 60000 && a[k]) k++; return k; }
int value(const int *p) { return *p; }
C
  expect_patch_builds app.c -O1 reader.c <<'C'
__attribute__((pure)) unsigned short first_zero(const int *);
__attribute__((pure)) int value(const int *);
int a[90000], b[90000];
struct { int length, rest[90000]; } list = {90000};
void fill(int *to) {
  for (int i = 0; i < value(&list.length); i++) to[i] = 1;
}
int main(int argc, char **argv) {
  for (int i = first_zero(b); i < 90000; i++) a[i] = i % 2;
  for (int i = first_zero(a); i < 90000; i++) a[i] += 1;
  fill(argc > 1 ? (int *)&list : b);
  __builtin_printf("%d %d\n", a[45000], list.rest[7]);
}
C
  expect_match 'app.c:6: guarded.*, where' summary
  expect_match 'app.c:9: proved' summary
  expect_match 'app.c:10: declined' summary
}

test_a_constant_function_may_trap_in_a_logical_reduction() {
  echo 'int ratio(int a, int b) { return a / b; }' >ratio.c
  expect_declined app.c 'can be evaluated in every iteration' ratio.c <<'C'
__attribute__((const)) int ratio(int, int);
int main(int argc, char **argv) {
  int divisor = 2 - argc, ok = divisor != 0;
  for (int i = 0; i < 90000; i++) ok = ok && ratio(i, divisor) >= 0;
  return !ok;
}
C
}

test_other_threads_have_other_registers_and_other_first_values() {
  expect_patch_builds app.c -O1 <<'C'
unsigned short first;
#pragma omp threadprivate(first)
int main(void) {
  static long a[90000];
  register long step asm("r12") = 3;
  first = 60000;
  for (int i = 0; i < 90000; i++) a[i] = step * i;
  for (int i = first; i < 90000; i++) a[i] += i;
  __builtin_printf("%ld %ld\n", a[50000], a[89999]);
}
C
  expect_match 'app.c:7: declined.*register' summary
  expect_match 'app.c:8: declined.*threadprivate' summary
}

test_forkpty_forks() {
  expect_declined app.c 'the program forks' -lutil <<'C'
#include <pty.h>
double a[900000];
int main(int argc, char **argv) {
  if (argc > 1) forkpty(&argc, 0, 0, 0);
  for (int i = 0; i < 900000; i++) a[i] = i;
}
C
}

test_a_guard_names_nothing_under_the_programs_own_default_clause() {
  expect_patch_builds app.c <<'C'
long a[18000], b[9000];
int shift = 9000;
static inline int offset(void) { return shift; }
int main(void) {
  for (int i = 0; i < 9000; i++) b[i] = i;
#pragma omp parallel num_threads(1) default(none) shared(a)
  {
    for (int i = 0; i < 9000; i++) a[i] = a[i + offset()] + i;
  }
  __builtin_printf("%ld\n", a[7] + b[7]);
}
C
  expect_match 'app.c:5: proved' summary
  expect_match 'app.c:8: declined.*`default` clause' summary
}

test_a_macro_may_have_the_name_of_a_keyword() {
  expect_patch_builds app.c <<'C'
#include <stdint.h>
#define int long long
int32_t at[900];
int to[900];
signed main(void) {
  for (int i = 0; i < 900; i++) { int s = i; for (int k = 0; k < 30; k++) s = s * 5 % 907; at[i] = 899 - i; to[i] = s; }
  for (int i = 0; i < 900; i++) { int s = i; for (int k = 0; k < 30; k++) s = s * 7 % 907; to[at[i]] = s; }
#define for if (0) {} else for
  for (int i = 0; i < 9000; i++) to[0] += i % 7;
  __builtin_printf("%lld\n", to[0]);
}
C
  expect_match 'app.c:6: proved' summary
  expect_no_match tbda_apart app.c
  expect_match 'app.c:9: declined.*a macro makes it' summary
}

test_atomic_takes_no_operand_that_converts_itself_or_that_a_macro_disguises() {
  MACHINE=(--fork-cost 0 --sync-cost 0)
  expect_patch_builds app.cpp <<'C'
struct Cell { long *place; operator long &() const { return *place; } };
struct Flag { bool is_set; operator bool() const { return is_set; } };
long sums[3000], marks[3000];
int keys[3000];
struct Table {
  long &at(int k) { return sums[k]; }
  template <int scale> long &scaled(int k) { return sums[scale * k]; }
  Cell cell(int k) { return Cell{sums + k}; }
} table;
#define CAST(k) (long &)table.at(k)
#define MARKED(k) marks[i] = 1, table.at(k)
int main() {
  for (int i = 0; i < 3000; i++) keys[i] = i / 2;
  for (int i = 0; i < 3000; i++) table.cell(keys[i]) += i;
  for (int i = 0; i < 3000; i++) table.cell(keys[i])++;
  for (int i = 0; i < 3000; i++) { const Flag flag{i > 9}; table.at(keys[i]) += flag; }
  for (int i = 0; i < 3000; i++) CAST(keys[i]) += i;
  for (int i = 0; i < 3000; i++) MARKED(keys[i]) += i;
  for (int i = 0; i < 3000; i++) ++(long &)table.at(keys[i]);
  for (int i = 0; i < 3000; i++) table.scaled<2>(keys[i]) += i;
  for (int i = 0; i < 3000; i++) ++*(long *)&table.at(keys[i]);
  __builtin_printf("%ld\n", sums[40]);
}
C
  expect_no_match 'app.cpp:1[4-9]: (proved|guarded)' summary
  expect_match 'app.cpp:20: proved' summary
  expect_match 'app.cpp:21: proved' summary
}

test_text_that_the_preprocessor_skips_may_hide_the_if_of_a_loop() {
  MACHINE=(--fork-cost 2000)
  expect_patch_builds app.c <<'C'
long a[9000], b[9000];
static void step(int has_source) {
#ifndef TRACE
  if (has_source)
#else
  __builtin_puts("step");
#endif
  for (int i = 0; i < 9000; i++) a[i] = a[i] * 3 % 907 + i;
  for (int i = 0; i < 9000; i++) b[i] = b[i] * 5 % 907 + i;
}
int main(int argc, char **argv) {
  for (int round = 0; round < 50; round++) step(argc == 1);
  __builtin_printf("%ld\n", b[7]);
}
C
  expect_match 'app.c:9: proved' summary
}

test_an_inspector_reads_no_index_in_another_byte_order() {
  expect_patch_builds app.c <<'C'
struct __attribute__((scalar_storage_order("big-endian"))) { int first[4501]; } file;
long cells[9000];
int main(void) {
  for (int i = 0; i <= 4500; i++) file.first[i] = 2 * i;
  for (int i = 0; i < 4500; i++) {
    for (int k = file.first[i]; k < file.first[i + 1]; k++) cells[k] = (k % 7 + i) % 907 * k % 911 * i % 919;
  }
  __builtin_printf("%ld\n", cells[700]);
}
C
  expect_no_match tbda_apart app.c
}

test_a_serial_copy_repeats_no_lambda_whose_update_a_caller_makes_atomic() {
  MACHINE=(--fork-cost 2000 --sync-cost 0)
  expect_patch_builds app.cpp <<'C'
long cells[90000], out[4000];
int cold[4000];
void add(long *to, int n) {
  for (int i = 0; i < n; i++) [=] { for (int k = 0; k < 3; k++) to[i] += k + i; }();
}
struct Table { long *at() { return cells; } } table;
void outer(int limit) {
  for (int j = 0; j < 4000; j++) {
    long s = j;
    for (int k = 0; k < 40; k++) s = s * 5 % 907;
    out[j] = s;
    if (cold[j] < limit) add(table.at(), 20);
  }
}
int main(int argc, char **) {
  for (int r = 0; r < 3010; r++) { add(cells, r < 10 ? 9000 : 2); cells[1] %= 7; }
  outer(argc - 1);
  __builtin_printf("%ld\n", cells[3]);
}
C
  expect_match 'app.cpp:4: proved.*where n >=' summary
  expect_no_match 'app.cpp:8: proved' summary
}

test_remquo_sets_no_quotient_for_a_nan() {
  expect_patch_builds app.c -lm <<'C'
#include <math.h>
double in[9000], out[9000];
int main(int argc, char **argv) {
  int quotient = 0;
  for (int i = 0; i < 9000; i++) in[i] = argc > 1 && i > 10 ? NAN : i;
  for (int i = 0; i < 9000; i++) { remquo(in[i], 2, &quotient); out[i] = quotient; }
  for (int i = 0; i < 9000; i++) { int own = 0; remquo(in[i], 3, &own); out[i] += own; }
  for (int i = 0; i < 9000; i++) { int own; in[i] = remquo(in[i], 3, &own); }
  __builtin_printf("%g\n", out[8999]);
}
C
  expect_match 'app.c:6: declined' summary
  expect_match 'app.c:7: proved' summary
  expect_match 'app.c:8: proved' summary
}

test_a_maximum_rounds_only_to_its_own_type() {
  expect_patch_builds app.c -lm <<'C'
#include <math.h>
double in[9000];
int main(int argc, char **argv) {
  double a = 0.7, b = 0, c = 0;
  float d = 0, e = 0, f = 0;
  int at = -1;
  for (int i = 0; i < 9000; i++) in[i] = 0.1 + i % 5000 * 1e-15;
  for (int i = 0; i < 9000; i++) a = fmaxf(a, in[i]);
  for (int i = 0; i < 9000; i++) { float x = in[i]; if (x > b) b = in[i]; }
  for (int i = 0; i < 9000; i++) { float x = in[i]; if (x > c) c = in[i], at = i; }
  for (int i = 0; i < 9000; i++) d = fmax(d, in[i]);
  for (int i = 0; i < 9000; i++) if (in[i] > e) e = in[i];
  for (int i = 0; i < 9000; i++) { float x = in[i]; if (x > f) f = in[i]; }
  __builtin_printf("%a %a %a %d %a %a %a\n", a, b, c, at, d, e, f);
}
C
  for line in 8 9 10; do expect_match "app.c:$line: declined" summary; done
  for line in 11 12 13; do expect_match "app.c:$line: proved.*reduction\(max" summary; done
}

test_a_threads_own_array_is_aligned_as_the_original() {
  expect_patch_builds app.c <<'C'
typedef double Pair __attribute__((vector_size(16), may_alias));
double out[4000];
_Alignas(64) double cells[100];
void run(double *restrict work) {
  for (int i = 0; i < 4000; i++) {
    for (int k = 1; k < 41; k += 2) *(Pair *)(work + k) = (Pair){i, k};
    out[i] = work[1] + work[34];
  }
}
int main(void) { run(cells + 1); __builtin_printf("%g %g\n", out[3999], cells[2]); }
C
  expect_match 'each thread has its own elements of work' app.c
}

test_libgomp_gets_no_unsigned_header_that_a_long_would_change() {
  expect_patch_builds app.c <<'C'
#define UNEVEN for (int k = 0; k < (i % 5 == 1 ? 9000 : 1); k++) s += k ^ i
int main(int argc, char **argv) {
  unsigned long s = 0, low = argc > 1 ? -4 : 0, n = 299 + argc;
  for (unsigned i = n; i > 0; i--) UNEVEN;
  for (unsigned long i = low; i < 300; i++) UNEVEN;
  for (unsigned long i = 300; i > low; i--) UNEVEN;
  for (unsigned i = 0; i < 300; i++) UNEVEN;
  for (unsigned long i = low; i < 299ul + argc; i++) UNEVEN;
  for (unsigned long i = 300; i > 0; i--) UNEVEN;
  __builtin_printf("%lu\n", s);
}
C
  for line in 4 5 6; do expect_match "app.c:$line: proved.*parallel for reduction" summary; done
  for line in 7 8 9; do expect_match "app.c:$line: proved.*schedule\(dynamic\)" summary; done
}

test_a_limit_may_be_a_constant_only_in_an_optimised_build() {
  expect_patch_builds app.c <<'C'
int main(int argc, char **argv) {
  const double width = 1. / 256;
  unsigned long s = 0, low = argc > 1 ? -4 : 0;
  for (unsigned long i = low; i < (unsigned long)(1 / width); i++)
    for (int k = 0; k < (i % 5 == 1 ? 9000 : 1); k++) s += k ^ i;
  __builtin_printf("%lu\n", s);
}
C
  expect_match 'app.c:4: proved' summary
  gcc -O2 -fopenmp app.c -o patched
  expect_serial_result 1
}

test_a_conversion_may_end_a_loop_long_before_its_limit() {
  expect_patch_builds app.c <<'C'
long from_int(int first, unsigned long limit) {
  long s = 0;
  for (int i = first; i < limit; i++) s += i ^ 3;
  return s;
}
long from_short(short first, unsigned long limit) {
  long s = 0;
  for (short i = first; i < limit; i++) s += i ^ 3;
  return s;
}
int main(int argc, char **argv) {
  __builtin_printf("%ld\n", argc > 1 ? from_int(-4, (1L << 32) + 9) : from_int(0, 9000));
  __builtin_printf("%ld\n", argc > 1 ? from_short(30000, -(1L << 20)) : from_short(0, 9000));
}
C
  expect_match 'app.c:3: guarded.*where first >= 0$' summary
  expect_match 'app.c:8: guarded.*where first >= 0 && limit <= 32767$' summary
}

test_gxx_takes_no_counter_that_its_test_converts_twice() {
  expect_patch_builds app.cpp <<'C'
long sum(unsigned long wide, short narrow) {
  long s = 0;
  for (unsigned short i = 0; i < wide; i++) s += i ^ 3;
  for (short i = 0; 9000u > i; i++) s += i ^ 3;
  for (short i = 0; i < narrow; i++) s += i ^ 3;
  for (unsigned long i = 0; i < narrow; i++) s += i ^ 3;
  return s;
}
int main() { __builtin_printf("%ld\n", sum(9000, 9000)); }
C
  for line in 3 4; do expect_match "app.cpp:$line: declined.*promotes the counter" summary; done
  for line in 5 6; do expect_match "app.cpp:$line: (proved|guarded)" summary; done
}

# From 255 down to 0 the counter wraps several times before it meets its limit.
test_a_narrow_counter_with_an_odd_step_is_tested_for_wrapping() {
  expect_patch_builds app.c <<'C'
long sum(unsigned char from, unsigned char to) {
  long s = 0;
  for (unsigned char i = from; i > to; i -= 7)
    for (int k = 0; k < 9000; k++) s += k ^ i;
  return s;
}
int main(int argc, char **argv) { __builtin_printf("%ld\n", sum(255, argc > 1 ? 0 : 8)); }
C
  expect_match 'app.c:3: guarded.*to >= 6' summary
}

test_a_void_pointer_has_no_unit_to_step_by() {
  expect_patch_builds app.c <<'C'
char bytes[9000] = {1, 2};
int main(void) {
  long s = 0;
  void *end = bytes + 9000;
  for (void *p = bytes; p != end; p++) s += *(char *)p;
  for (void *p = bytes; p < end; p++) s += *(char *)p;
  __builtin_printf("%ld\n", s);
}
C
  expect_match 'app.c:5: declined' summary
  expect_match 'app.c:6: proved' summary
}
