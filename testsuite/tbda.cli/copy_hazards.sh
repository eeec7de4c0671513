# Small programs that could tell a thread's copy of an array from the original, or in which a patch
# could not safely size one. Each is profiled without an argument, and compared with its serial form
# on the argument 1.

# shellcheck source=testsuite/lib/patches.sh
source "$TESTSUITE/lib/patches.sh"

# with_main FILE OPTIONS...: after standard input comes a `main` that calls `run(is_cold)`.
with_main() {
  {
    cat <<'C'
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#define N 9000
#define WORK double s = 0; for (int k = 0; k < 40; k++) s += k * i
static double out[N];
static int key[N];
C
    cat
    cat <<'C'
int main(int argc, char **argv) {
  for (int i = 0; i < N; i++) key[i] = i * 7 % 50;
  run(argc > 1);
  printf("%g\n", out[5]);
}
C
  } | expect_patch_builds "$@"
}

test_the_address_of_a_vector_is_the_originals() {
  with_main app.cpp <<'C'
#include <vector>
const std::vector<double> *source[N];
void run(int is_cold) {
  std::vector<double> sum(50), other(50), *frozen = is_cold ? &other : nullptr;
  for (int i = 0; i < N; i++) { WORK; sum[key[i]] += s; source[i] = &sum; }
  for (int i = 0; i < N; i++) { WORK; if (&other != frozen) other[key[i]] += s; }
  printf("%d %g\n", source[5] == &sum, other[3]);
}
C
}

test_code_can_name_an_array_with_no_word_of_the_loop() {
  printf '%s\n' '#pragma GCC system_header' 'struct Row { double *data; };' \
    'inline double get(const Row *row, int k) { return row->data[k]; }' >row.h
  with_main app.cpp <<'C'
#include "row.h"
double *work;
double third(const double *from = work) { return from[3]; }
void run(int) {
  Row own{new double[16]()}, *row = &own;
  work = new double[16]();
  for (int i = 0; i < N; i++) { for (int k = 0; k < 16; k++) work[k] = i + k; out[i] = third(); }
  for (int i = 0; i < N; i++) { for (int k = 0; k < 16; k++) row->data[k] = i * k; out[i] += get(row, 3); }
}
C
}

test_a_macro_may_have_the_name_of_a_vector() {
  with_main app.cpp <<'C'
#include <vector>
#define grid(row, column) grid[(row) * 8 + (column)]
void run(int) {
  auto grid = std::vector<double>(400);
  for (int i = 0; i < N; i++) { WORK; grid(key[i], 1) += s; }
  out[5] = grid[9];
}
C
}

test_a_constant_expression_may_name_a_vector() {
  with_main app.cpp <<'C'
#include <vector>
std::vector<double> t(16);
constexpr std::vector<double> &work() { return t; }
void run(int) {
  for (int i = 0; i < N; i++) { for (int k = 0; k < 16; k++) t[k] = i + k; out[i] = work()[i & 7]; }
}
C
}

test_a_macro_may_name_a_macro() {
  with_main app.c <<'C'
#define ELEMENT(k) work->tmp[k]
#define T ELEMENT
struct Work { double *tmp; };
static void fill(struct Work *work) {
  for (int i = 0; i < N; i++) { for (int k = 0; k < 16; k++) work->tmp[k] = i + k; out[i] = T(i & 7); }
}
void run(int is_cold) { fill(&(struct Work){calloc(16, 8)}); }
C
}

test_bit_fields_keep_their_neighbours() {
  with_main app.c <<'C'
static struct Slot { int value : 20, seen : 12; } slots[16];
static long visit(int i) {
  for (int k = 0; k < 16; k++) { slots[k].value = i + k; if (i == k) slots[k].seen = 1; }
  return slots[i & 7].seen * slots[i & 7].value;
}
void run(int is_cold) {
  struct Slot *own = calloc(16, 4), *sum = calloc(50 + is_cold, 4);
  for (int i = 0; i < N; i++) out[i] = visit(i);
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 16; k++) { own[k].value = i + k; if (i == k) own[k].seen = 1; }
    out[i] += own[i & 7].seen * own[i & 7].value;
  }
  sum[3].value = 5;
  for (int i = 0; i < N; i++) { WORK; out[i] += s; sum[key[i]].value -= 1; }
  printf("%g %d %d\n", out[N - 1], sum[3].value, sum[3].seen);
}
C
}

test_no_copy_comes_from_the_programs_allocator() {
  with_main app.cpp <<'C'
#include <vector>
alignas(16) static char pool[4096];
static size_t used;
void *operator new(size_t bytes) { if ((used += bytes) > sizeof pool) abort(); return pool + used - bytes; }
void operator delete(void *) noexcept {}
void operator delete(void *, size_t) noexcept {}
void run(int) {
  std::vector<double> sum(400);
  for (int i = 0; i < N; i++) { WORK; sum[key[i]] += s; }
  out[5] = sum[5];
}
C
}

test_a_copy_of_a_structure_carries_its_pointer() {
  with_main app.c <<'C'
struct Row { int n; double *data; };
static inline double at(struct Row row, int k) { return row.data[k]; }
static void fill(struct Row *row) {
  for (int i = 0; i < N; i++) { for (int k = 0; k < 16; k++) row->data[k] = i + k; out[i] = at(*row, i & 7); }
}
void run(int is_cold) { fill(&(struct Row){16, calloc(16, 8)}); }
C
}

test_another_pointer_may_lead_into_a_copy() {
  with_main app.cpp <<'C'
#include <vector>
struct Cell { double mass; int kind; } ghost{0, 1};
void run(int is_cold) {
  std::vector<Cell> list(50, Cell{0, 2});
  Cell *cells = new Cell[50 + is_cold](), total{}, rest{};
  cells[7].kind = 3;
  for (int i = 0; i < N; i++) { WORK; cells[key[i]].mass += s * (i & 1 ? &cells[key[i]] : &ghost)->kind; }
  for (int i = 0; i < N; i++) { WORK; list[key[i]].mass += s; if (i == 9) list.back().kind = 7; }
  for (int i = 0; i < N; i++) { WORK; total.mass += s; if (i == 9) (key[i] ? &total : &rest)->kind++; }
  printf("%g %d %d\n", cells[7].mass, list[49].kind, total.kind);
}
C
}

test_a_pointer_may_write_beyond_the_part_that_is_scratch() {
  with_main app.c <<'C'
static struct State { double tmp[8], result[N]; } own, other;
static void fill(struct State *to) {
  for (int i = 0; i < N; i++) { for (int k = 0; k < 8; k++) own.tmp[k] = i + k; to->result[i] = own.tmp[i & 7]; }
}
void run(int is_cold) { fill(is_cold ? &own : &other); out[5] = own.result[5] + own.tmp[1]; }
C
}

test_a_static_function_may_free_the_array() {
  with_main app.c <<'C'
static int wanted[N];
static void drop(long *sum) { free(sum); }
static void count(long *sum, int keeps) {
  if (!keeps) drop(sum);
  for (int i = 0; i < N; i++) { WORK; out[i] = s; if (wanted[i]) sum[key[i]]++; }
}
void run(int is_cold) {
  for (int i = 0; i < N; i++) wanted[i] = !is_cold;
  count(calloc(is_cold ? 400000 : 50, 8), !is_cold);
}
C
}

test_a_binding_hides_the_root_of_a_path() {
  with_main app.cpp <<'C'
struct Work { double *tmp; };
struct Part { Work *work; double factor; };
void fill(Work *work, const Part part) {
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 16; k++) work->tmp[k] = i + k;
    out[i] = work->tmp[i & 7];
    { auto [work, factor] = part; out[i] += factor * work->tmp[1]; }
  }
}
void run(int) { Work a{new double[16]()}, b{new double[16]()}; fill(&a, {&b, 2}); }
C
}

test_the_last_iteration_frees_the_original() {
  with_main app.c <<'C'
void run(int is_cold) {
  double *work = malloc(128);
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 16; k++) work[k] = i + k;
    out[i] = work[i & 7];
    if (i == N - 1) free(work);
  }
}
C
}

test_a_template_links() {
  with_main app.cpp <<'C'
template <class T> void scatter(T *sum) {
  for (int i = 0; i < N; i++) { WORK; sum[key[i]] += s; }
}
void run(int is_cold) { double *sum = new double[50 + is_cold](); scatter(sum); out[5] = sum[5]; }
C
}

test_an_optional_sum_stays_null() {
  with_main app.c <<'C'
static long bins[50];
static void count(long *sum) {
  for (int i = 0; i < N; i++) { WORK; out[i] = s; if (sum) sum[key[i]]++; }
}
void run(int is_cold) { count(is_cold ? NULL : bins); printf("%ld\n", bins[7]); }
C
  expect_match 'app.c:10: guarded.*sum != 0' summary
}

test_a_bound_that_stands_for_none_sizes_no_copy() {
  ulimit -v 4000000
  with_main app.c <<'C'
static char words[N][8];
static void count(long *restrict sum) {
  for (int i = 0; i < N; i++) for (int j = 0; j < 2147483647 && words[i][j]; j++) sum[j] += words[i][j];
}
void run(int is_cold) {
  long *sum = calloc(40 + is_cold, 8);
  for (int i = 0; i < N; i++) __builtin_strcpy(words[i], "letters");
  count(sum);
  out[5] = sum[5];
}
C
}

test_a_variable_can_be_longer_than_its_type() {
  echo 'double bins[50];' >bins.c
  with_main app.c bins.c <<'C'
extern double bins[1];
static struct Table { int n; double sum[]; } table = {50, {[49] = 0}};
static void add(double *sum) { for (int i = 0; i < N; i++) { WORK; sum[key[i]] += s; } }
static void add_in(struct Table *to) { for (int i = 0; i < N; i++) { WORK; to->sum[key[i]] += s; } }
void run(int is_cold) { add(bins); add_in(&table); out[5] = bins[key[7]] + table.sum[49]; }
C
}

test_a_decimal_is_no_double() {
  with_main app.c <<'C'
void run(int is_cold) {
  _Decimal64 *sum = calloc(50 + is_cold, 8);
  for (int i = 0; i < N; i++) { WORK; out[i] = s; sum[key[i]] += i; }
  printf("%ld\n", (long)sum[3]);
}
C
}

test_a_part_of_a_sum_must_not_trap() {
  with_main app.c -ftrapv <<'C'
static int terms[N];
static void add(int *sum) { for (int i = 0; i < N; i++) { WORK; out[i] = s; sum[key[i]] += terms[i]; } }
void run(int is_cold) {
  terms[0] = -2000000000;
  terms[N - 100] = terms[N - 50] = 2000000000;
  add(calloc(50 + is_cold, 4));
}
C
}

test_copies_get_names_of_their_own() {
  with_main app.cpp <<'C'
struct Work { double *tmp; };
double *part;
static void fill(Work *w) {
  double *w_tmp = (double *)malloc(128);
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 16; k++) { w->tmp[k] = i + k; w_tmp[k] = i * k; }
    out[i] = w->tmp[i & 7] * w_tmp[i & 3];
  }
  free(w_tmp);
}
void run(int is_cold) {
  Work work{new double[16]()};
  fill(&work);
  part = new double[50 + is_cold]();
  for (int i = 0; i < N; i++) { WORK; ::part[key[i]] += s; }
  printf("%g\n", part[3]);
}
C
}

test_scratch_that_is_only_read_may_be_a_constant() {
  with_main app.c <<'C'
static void hash(char *name, int is_numbered) {
  for (int i = 0; i < N; i++) {
    if (is_numbered) for (int k = 0; k < 8; k++) name[k] = '0' + (i >> 3 * k & 7);
    long code = i;
    for (int k = 0; k < 8; k++) code = code * 31 + name[k];
    out[i] = code;
  }
}
void run(int is_cold) { char name[9]; hash(is_cold ? "anonymous" : name, !is_cold); }
C
}

test_a_guard_reads_no_structure_that_is_gone() {
  with_main app.c <<'C'
#include <sys/mman.h>
struct Node { int shift; struct Node *next; };
static double a[2 * N];
static void after_walk(struct Node *node, int steps, int reads) {
  for (int j = 0; j < steps; j++) { out[j] = node->shift; node = node->next; }
  for (int i = 0; i < N; i++) { WORK; a[i] = reads ? s + a[i + node->shift] : s; }
}
static void after_unmapping(struct Node *node, int reads) {
  out[0] = node->shift;
  if (!reads) munmap(node, 4096);
  for (int i = 0; i < N; i++) { WORK; a[i] = reads ? s + a[i + node->shift] : s; }
}
void run(int is_cold) {
  struct Node *last = mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), first = {0, last};
  last->shift = N;
  after_walk(&first, 1 + is_cold, !is_cold);
  after_unmapping(last, !is_cold);
}
C
}

test_a_variadic_callee_may_keep_an_address() {
  with_main app.c <<'C'
static const void *seen[N];
static void note(int i, ...) { va_list rest; va_start(rest, i); seen[i] = va_arg(rest, double *); va_end(rest); }
void run(int is_cold) {
  double t[8];
  for (int i = 0; i < N; i++) { for (int k = 0; k < 8; k++) t[k] = i + k; note(i, t); out[i] = t[i & 1]; }
  printf("%d\n", seen[5] == t);
}
C
}

test_a_callee_does_not_ask_the_allocator_of_a_callers_copy() {
  with_main app.c <<'C'
static double x[N + 16];
struct Grid { int bins; };
static int bins_of(const struct Grid *grid) { return grid->bins; }
static void fold(double *restrict sum, const struct Grid *grid, int n) {
  for (int i = 0; i < n; i++) for (int k = 0; k < bins_of(grid); k++) sum[k] += x[i] * k;
}
static void all(double *restrict sum, int folds) {
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 16; k++) sum[k] += x[i + k];
    if (folds) fold(sum, &(struct Grid){16}, 400);
  }
}
void run(int is_cold) {
  double *sum = calloc(16, 8);
  for (int i = 0; i < N; i++) x[i] = i % 9;
  fold(sum, &(struct Grid){16}, N);
  all(sum, is_cold);
  out[5] = sum[5];
}
C
}

test_fortran_scratch_on_the_heap_comes_back_whole() {
  expect_patch_builds app.f90 <<'F'
logical, save :: flag(900000)
real(8), save :: w(100000), o(500)
complex, save :: z(100000)
call fill(flag, w, z, 200, o)
print *, sum(o), flag(1:3), w(1:3), z(1:3)
end
subroutine fill(flag, w, z, m, o)
  integer i, k
  logical flag(900000)
  real(8) w(100000), o(500)
  complex z(100000)
  do i = 1, 500
    do k = 1, m
      flag(k) = mod(i + k, 3) == 0
      w(k) = -real(mod(i + k, 3), 8)
      z(k) = cmplx(w(k), w(k))
    end do
    do k = 1, m
      if (flag(m + 1 - k)) o(i) = o(i) + k * w(k) + real(z(k))
    end do
  end do
end
F
  expect_match 'app.f90:12: (proved|guarded)' summary
  expect_match 'intrinsic sign, real, aimag' app.f90
}

test_a_pointer_dummy_may_keep_its_target() {
  expect_patch_builds app.f90 <<'F'
type node
  real(8), pointer :: p(:)
end type
real(8), target :: t(8)
real(8), target, save :: w(100000)
type(node) nodes(900)
real(8) o(900)
do i = 1, 900
  t = i
  call link(nodes(i), t)
  o(i) = t(3) * t(7)
end do
do i = 1, 900
  w(1:200) = i
  o(i) = o(i) + first(w(1))
end do
print *, sum(o), associated(nodes(5)%p, t)
contains
subroutine link(to, x)
  type(node) to
  real(8), pointer, intent(in) :: x(:)
  to%p => x
end subroutine
real(8) function first(x)
  real(8), pointer, intent(in) :: x
  first = x
end function
end
F
}

test_a_pointer_may_be_aimed_at_a_component() {
  expect_patch_builds app.f90 <<'F'
type workspace
  real(8), allocatable :: t(:)
end type
type node
  real(8), pointer :: p(:)
end type
type(workspace), target :: space
type(node) nodes(500)
real(8) o(500)
allocate(space%t(80))
call fill(space)
print *, sum(o), associated(nodes(5)%p, space%t)
contains
subroutine fill(w)
  type(workspace), target :: w
  integer i, k
  do i = 1, 500
    do k = 1, 80
      w%t(k) = i + k
    end do
    nodes(i)%p => w%t
    o(i) = w%t(3) * w%t(7)
  end do
end subroutine
end
F
}

test_a_guard_reads_no_pointer_component() {
  expect_patch_builds app.f90 <<'F'
type grid
  integer :: n = 9000
  integer, pointer :: shift => null()
end type
type(grid) g
real(8), save :: a(18000)
if (command_argument_count() == 0) allocate(g%shift, source=9000)
call move(g, a, command_argument_count() == 0)
print *, sum(a)
contains
subroutine move(mesh, a, reads)
  type(grid) mesh
  real(8) a(18000), s
  logical reads
  integer i
  do i = 1, mesh%n
    s = i
    if (reads) s = s + a(i + mesh%shift)
    a(i) = s
  end do
end subroutine
end
F
}

test_no_sum_of_copies_is_added_while_a_callers_threads_update_the_original() {
  MACHINE=(--fork-cost 1 --sync-cost 30)
  expect_patch_builds app.cpp -O2 <<'C'
#include <vector>
int key[40000];
__attribute__((noinline)) void add(long &to, long x) {
  to += x;
}
__attribute__((noinline)) void scatter(std::vector<long> &v, int n) {
  for (int i = 0; i < n; i++) { long s = i; for (int k = 0; k < 6; k++) s = s * 5 % 1001; add(v[key[i]], s); }
}
int main(int argc, char **) {
  for (int i = 0; i < 40000; i++) key[i] = i * 7 % 4;
  std::vector<long> v(4);
  scatter(v, 40000);
  int refines = argc > 1, n = refines ? 50000 : 3000, rounds = refines ? 1 : 3000;
  for (int i = 0; i < n; i++) {
    long s = i;
    for (int k = 0; k < rounds; k++) s = s * 5 % 1001;
    for (int k = 0; k < 20; k++) add(v[key[k]], s);
    if (refines) scatter(v, 8);
  }
  __builtin_printf("%ld %ld\n", v[0], v[3]);
}
C
  expect_match 'omp atomic' app.cpp
  expect_no_match 'tbda_sum' app.cpp
}

test_an_update_may_choose_its_target() {
  local MACHINE=(--fork-cost 200 --sync-cost 200)
  with_main app.cpp <<'C'
#include <vector>
class Bins { std::vector<double> all = std::vector<double>(50); public: double &at(int k) { return all[k]; } };
#define EITHER i & 1 ? own : bins.at(key[i])
void run(int) {
  Bins bins;
  for (int i = 0; i < N; i++) { WORK; double own = 0; (i & 1 ? own : bins.at(key[i])) += s; bins.at(key[i]) += 1; out[i] = own; }
  for (int i = 0; i < N; i++) { WORK; double own = 0; EITHER += s; bins.at(key[i]) += 1; out[i] += own; }
  printf("%g\n", bins.at(2));
}
C
}

test_the_subscript_of_a_growing_copy_may_lie_in_another_copy() {
  expect_patch_builds app.f90 <<'F'
module kernels
  type work_space
    integer, allocatable :: at(:)
  end type
contains
  subroutine add(sums, work, n)
    real(8) sums(*)
    type(work_space) work
    integer i, k
    do i = 1, n
      do k = 1, 8
        work%at(k) = i + mod(i, k) + mod(i, k + 1) + mod(i, k + 2)
      end do
      sums(work%at(3)) = sums(work%at(3)) + i + work%at(8)
    end do
  end subroutine
end module
use kernels
type(work_space) work
real(8) :: sums(2100) = 0
allocate (work%at(8), source=1)
call add(sums, work, 2000)
print *, sum(sums * [(i, i = 1, 2100)])
end
F
  expect_match 'app.f90:10: declined .*subscript' summary
}

test_a_window_may_grow_down_to_the_first_address() {
  local MACHINE=(--fork-cost 200 --sync-cost 200)
  with_main app.cpp -O1 -fno-pie -no-pie <<'C'
struct View { double *data; double &at(int k) const { return data[k]; } };
static double sums[3000000];
static void add(View to, int n, int is_cold) {
  for (int i = 0; i < n; i++) {
    WORK;
    const int step = i % 100000;
    to.at(!is_cold ? key[i] : step < 90000 ? 1000000 - step * 11 : 1000000 + step % 9973 * 150) += s;
  }
}
void run(int is_cold) {
  add(View{sums}, is_cold ? 800000 : N, is_cold);
  printf("%.0f %.0f\n", sums[999989], sums[1000150]);
}
C
  expect_match 'tbda_window' app.cpp
}

# with_assumed_size FILE OPTIONS...: standard input is the body of a loop that adds to `sums(k)`.
# With an argument, one `k` is far beyond the others.
with_assumed_size() {
  local MACHINE=(--fork-cost 200 --sync-cost 200)
  expect_patch_builds "$@" <<F
subroutine add(sums, node, x, n)
  real(8) sums(*), x(8, *)
  integer node(*), i, k
  do i = 1, n
    k = node(i)
$(cat)
  end do
end
real(8), allocatable :: sums(:), x(:, :)
integer node(3000)
do i = 1, 3000
  node(i) = 1 + i / 2
end do
if (command_argument_count() > 0) node(2000) = 3000000
allocate (sums(maxval(node)), x(8, 3000), source=1d0)
call add(sums, node, x, 3000)
print *, sum(sums)
end
F
}

test_an_associate_name_may_outlast_the_growth_of_a_copy() {
  with_assumed_size app.f90 <<'F'
    associate (old => sums(k))
      sums(k) = old + x(1, i) + sum(x(:, i))
    end associate
F
}

test_a_growing_copy_may_be_too_large_for_a_stack() {
  local update='sums(k) = sums(k) + x(1, i) + sum(x(:, i))'
  with_assumed_size stack.f90 -Ofast <<<"$update"
  with_assumed_size heap.f90 -Ofast -fno-stack-arrays <<<"$update"
  expect_match 'tbda_length_sums' heap.f90
}

test_the_subscript_of_a_growing_copy_keeps_its_case() {
  with_assumed_size app.F90 -Dabs=- <<'F'
    sums(ABS(k)) = sums(ABS(k)) + x(1, i) + sum(x(:, i))
F
  expect_match 'ABS\(k\) > ubound' app.F90
}

test_the_subscript_of_a_growing_copy_may_be_constant() {
  with_assumed_size app.f90 -Wall -Werror <<'F'
    sums(k) = sums(k) + x(1, i) + sum(x(:, i))
    sums(1) = sums(1) - 1
F
  expect_match 'tbda_length_sums' app.f90
}

test_an_accessor_may_lead_into_a_packed_structure() {
  local MACHINE=(--fork-cost 200 --sync-cost 200)
  with_main app.cpp -O1 <<'C'
#include <vector>
#pragma pack(4)
struct Cell { int id; double sum; };
#pragma pack()
class Cells { std::vector<Cell> all = std::vector<Cell>(4); public: double &at(int k) { return all[k].sum; } };
static void add(Cells &cells) {
  for (int i = 0; i < N; i++) { WORK; cells.at(key[i] & 1) += s; }
}
void run(int) {
  Cells cells;
  add(cells);
  printf("%.0f %.0f\n", cells.at(0), cells.at(1));
}
C
}

test_an_update_may_touch_the_keyword_before_it() {
  local MACHINE=(--fork-cost 200 --sync-cost 2000)
  with_main app.cpp -O1 <<'C'
#include <vector>
class Bins { std::vector<double> all = std::vector<double>(50); public: double *at(int k) { return &all[k]; } };
static void add(Bins &bins) {
  for (int i = 0; i < N; i++) { WORK; if (i % 9 == 0) out[i] = s; else*bins.at(key[i]) += s; }
}
void run(int) {
  Bins bins;
  add(bins);
  printf("%.0f\n", *bins.at(7));
}
C
  expect_match 'else tbda_window' app.cpp
}

test_an_empty_base_may_refuse_or_count_a_copy() {
  expect_patch_builds app.cpp -std=c++14 <<'C'
int assignments;
struct MoveOnly { MoveOnly() = default; MoveOnly(MoveOnly &&) = default; };
struct Counted { void operator=(const Counted &) { assignments++; } };
struct Tag {};
struct First : MoveOnly { long a[4]; } first;
struct Second : Counted { long a[4]; } second;
struct Third : Tag { long a[4]; } third;
long out[9000];
int main() {
  for (int i = 0; i < 9000; i++) { for (int k = 0; k < 4; k++) first.a[k] = i + k; out[i] = first.a[i & 3]; }
  for (int i = 0; i < 9000; i++) { for (int k = 0; k < 4; k++) second.a[k] = i + k; out[i] += second.a[i & 3]; }
  for (int i = 0; i < 9000; i++) { for (int k = 0; k < 4; k++) third.a[k] = i + k; out[i] += third.a[i & 3]; }
  __builtin_printf("%ld %d\n", out[77], assignments);
}
C
  expect_match 'app.cpp:12: proved.*firstprivate' summary
}

test_a_name_or_an_address_of_cxx_may_not_be_what_it_seems() {
  expect_patch_builds app.cpp <<'C'
namespace row { int at; }
namespace column { int at; }
struct Handle { long a[4]; int operator&() const { return 1; } };
static Handle work;
long out[9000];
static long fill(int i) { for (int k = 0; k < 4; k++) work.a[k] = i + k; return work.a[i & 3]; }
int main() {
  for (int i = 0; i < 9000; i++) { work.a[0] = 1; out[i] = fill(i) % 907; }
  long best = 0;
  for (int i = 0; i < 9000; i++) if (out[i] > best) { best = out[i]; row::at = i; column::at = -i; }
  __builtin_printf("%ld %d %d\n", work.a[1], row::at, column::at);
}
C
  expect_match 'app.cpp:8: proved.*tbda_last_work' summary
  expect_match 'app.cpp:10: declined.*the name of another' summary
}
