# Small programs in which a name means more than the loop's own file shows. Each is profiled without
# an argument, and compared with its serial form on the argument 1.

# shellcheck source=testsuite/lib/patches.sh
source "$TESTSUITE/lib/patches.sh"

# expect_gather_unproved STATEMENTS OPTIONS...: standard input declares what `main` needs for them.
# Only the program's calls can show that the two pointers of `gather` are apart.
expect_gather_unproved() {
  expect_patch_builds app.c "${@:2}" <<C
double x[9000], y[9000];
int column[9000];
static void gather(double *to, double *from) {
  for (int i = 0; i < 9000; i++) to[i] = from[column[i]] + 1;
}
$(cat)
int main(int argc, char **argv) {
  for (int i = 1; i < 9000; i++) column[i] = i - 1;
  $1
  __builtin_printf("%g\n", x[8999]);
}
C
  expect_match 'app.c:4: (declined|guarded)' summary
}

test_another_file_may_give_a_variable_a_second_name() {
  for alias in 'extern double second[9000] __attribute__((alias("first")));' \
    '_Pragma("weak second = first") void unused(void) {}'; do
    echo "double first[9000]; $alias" >data.c
    expect_patch_builds app.c data.c <<'C'
extern double first[], second[];
double other[9000];
static double get(int i) { return second[i]; }
void direct(int k) { for (int i = k; i < 9000; i++) first[i] = second[i - k] + 1; }
void by_callee(int k) { for (int i = k; i < 9000; i++) first[i] += get(i - k) / 2; }
void unrelated(void) { for (int i = 0; i < 9000; i++) other[i] = i; }
int main(int argc, char **argv) {
  direct(argc - 1), by_callee(argc - 1), unrelated();
  __builtin_printf("%g\n", first[8999]);
}
C
    expect_match 'app.c:4: declined .*which has a second name' summary
    expect_match 'app.c:5: declined' summary
    expect_match 'app.c:6: proved' summary
  done
}

test_a_label_may_give_a_variable_a_second_name() {
  for storage in '' static; do
    expect_patch_builds app.c <<C
$storage double first[9000];
extern double second[9000] __asm__("first");
int main(int argc, char **argv) {
  for (int i = argc - 1; i < 9000; i++) first[i] = second[i - argc + 1] + 1;
  __builtin_printf("%g\n", first[8999]);
}
C
    expect_match 'app.c:4: declined .*which has a second name' summary
  done
}

test_a_pointer_may_come_from_the_second_name_of_a_variable() {
  for declaration in 'extern double z[9000] __attribute__((alias("x")));' \
    'extern double z[9000] __asm__("x");'; do
    expect_gather_unproved 'gather(x, argc > 1 ? z : y);' <<<"$declaration"
  done
  echo 'static double z[9000] __attribute__((weakref("x"))); double *get(void) { return z; }' >get.c
  expect_gather_unproved 'gather(x, argc > 1 ? get() : y);' get.c <<<'double *get(void);'
}

test_a_variable_may_have_the_prefix_of_a_library() {
  echo 'extern double *mpi_buffer; void aim(double *at) { mpi_buffer = at; }' >aim.c
  expect_gather_unproved 'if (argc > 1) aim(x); gather(x, mpi_buffer);' aim.c <<'C'
double *mpi_buffer = y;
void aim(double *at);
C
}

test_a_file_without_functions_may_set_a_pointer() {
  echo 'extern double x[]; double *source = x;' >data.c
  expect_gather_unproved 'if (argc == 1) source = y; gather(x, source);' data.c -fcommon \
    <<<'double *source;'
}

test_a_table_in_a_section_may_lead_to_a_static_function() {
  expect_gather_unproved 'gather(x, y); if (argc > 1) __start_jobs[0](x, x);' <<'C'
typedef void (*Job)(double *, double *);
static const Job entry __attribute__((used, section("jobs"))) = gather;
extern const Job __start_jobs[];
C
}

test_another_file_may_replace_a_function_of_the_library() {
  echo 'double j0(double x) { static long calls; return x > 0 ? x + ++calls : x; }' >own.c
  expect_patch_builds app.c own.c -lm <<'C'
#include <math.h>
double in[9000], out[9000];
__attribute__((noinline)) static double wrapped(double x) { return j0(x); }
int main(int argc, char **argv) {
  for (int i = 0; i < 9000; i++) in[i] = sqrt(i) * (argc - 1);
  for (int i = 0; i < 9000; i++) out[i] = j0(in[i]);
  for (int i = 0; i < 9000; i++) out[i] += wrapped(in[i]);
  for (int i = j0(argc - 1); i < 9000; i++) out[i] += 1;
  __builtin_printf("%g %g\n", out[4500], j0(1));
}
C
  expect_match 'app.c:5: proved' summary
  for line in 6 7 8; do
    expect_match "app.c:$line: declined .*j0, with which the program replaces" summary
  done
}

test_a_replaced_function_may_keep_state_on_the_way_to_an_exit() {
  echo 'long lines; int puts(const char *text) { return ++lines; }' >own.c
  expect_patch_builds app.c own.c <<'C'
#include <stdio.h>
#include <stdlib.h>
double values[9000];
int main(void) {
  for (int i = 0; i < 9000; i++) {
    if (values[i] < 0) puts("negative"), exit(1);
    values[i] += i;
  }
}
C
  expect_match 'app.c:5: declined .*puts, with which the program replaces' summary
}

test_a_replaced_function_may_keep_a_pointer() {
  echo 'extern double *kept; void bzero(void *at, unsigned long size) { kept = at; }' >own.c
  expect_gather_unproved 'bzero(argc > 1 ? x : y, argc); gather(x, kept);' own.c -fno-builtin <<'C'
#include <strings.h>
double *kept = y;
C
}

test_the_programs_own_fmax_need_be_no_maximum() {
  expect_patch_builds app.c <<'C'
double values[9000];
double fmax(double a, double b) { return a * a > b * b ? a : b; }
int main(int argc, char **argv) {
  double largest = 0;
  for (int i = 0; i < 9000; i++) values[i] = argc > 1 ? -i : i;
  for (int i = 0; i < 9000; i++) largest = fmax(largest, values[i]);
  __builtin_printf("%g\n", largest);
}
C
  expect_match 'app.c:6: declined' summary
}

test_qsort_may_call_the_programs_own_allocator() {
  cat >own.c <<'C'
void *__libc_malloc(unsigned long size);
long calls;
void *malloc(unsigned long size) { return ++calls, __libc_malloc(size); }
C
  cat >sort.c <<'C'
#include <stdlib.h>
int rows[100][300];
static int rises(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int main(void) { for (int i = 0; i < 100; i++) qsort(rows[i], 30, sizeof(int), rises); }
C
  expect_patch_builds app.c <sort.c
  expect_match 'app.c:4: proved' summary
  expect_patch_builds app.c own.c <sort.c
  expect_match 'app.c:4: declined .*allocator of its own' summary
}

test_a_pointer_may_be_copied_as_a_complex_integer() {
  expect_gather_unproved 'if (argc > 1) some.bits = other.bits; gather(x, some.pointer);' \
    <<<'union { double *pointer; _Complex int bits; } some = {y}, other = {x};'
}

test_a_file_of_templates_alone_may_have_a_macro_or_an_unused_instance() {
  cat >square.h <<'C'
template <class T> void square(T *cells, T &sum) {
  T total = sum;
  for (int i = 0; i < 9000; i++) total += cells[i] * cells[i];
  sum = total;
}
C
  local main='#include "square.h"
double cells[9000], sum;
int main() { square(cells, sum); }'
  printf '%s\n' '#define reduction(x) x' '#include "square.h"' \
    'template void square(float *, float &);' >other.cpp
  expect_patch_builds app.cpp other.cpp <<<"$main"
  expect_match 'square.h:3: declined.*the macro reduction' summary
  printf '%s\n' '#include "square.h"' \
    'struct Cell { Cell operator*(Cell); void operator+=(Cell); };' \
    'inline void unused(Cell *cells) { square(cells, *cells); }' >other.cpp
  expect_patch_builds app.cpp other.cpp <<<"$main"
  expect_match 'square.h:3: declined.*unused instance' summary
}
