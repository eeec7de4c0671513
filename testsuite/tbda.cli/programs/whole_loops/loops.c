// Loops without an exact model. A line says what the compiler must remark on it. Each call prints a
// checksum, and tells standard error whether it ran on threads.
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa))
enum { n = 200 };
volatile int tbda_rescheduled_runs;
static double x[2 * n], y[2 * n], table[16], grid[n][8];
static int at[4 * n], first[n + 1], steps[n];
struct Matrix {
  int rows, *first, *column;
  double* value;
};

KERNEL void orbits(int* to, int count, int offset) {
  for (int i = 0; i < count; i++) {  // expect: on threads; run-time tests: size$
    int taken = 0;
    for (long value = i + offset; value != 1; taken++)
      value = value % 2 ? 3 * value + 1 : value / 2;
    to[i] = taken;
  }
}

KERNEL void gather(double* to, const double* from, const int* index, int count) {
  for (int i = 0; i < count; i++)  // expect: on threads.*addresses inspected
    to[i] = from[index[i]] / 3 + 1;
}

KERNEL void scatter(double* to, const int* index, int count) {
  for (int i = 0; i < count; i++)  // expect: on threads.*addresses inspected
    to[index[i]] = to[index[i]] / 2 + i;
}

KERNEL void multiply(const struct Matrix* a, const double* from, double* to) {
  for (int i = 0; i < a->rows; i++) {  // expect: on threads.*addresses inspected
    double sum = 0;
    for (int k = a->first[i]; k < a->first[i + 1]; k++) sum += a->value[k] * from[a->column[k]];
    if (to[i] > 3) sum /= to[i];
    to[i] = sum;
  }
}

KERNEL void rows(double** row, int count) {
  for (int i = 0; i < count; i++)  // expect: on threads.*addresses inspected
    for (int j = 0; j < 8; j++) row[i][j] = row[i][j] / 2 + i;
}

KERNEL void shift(double* cells, int count, int by) {
  for (int i = 0; i < count; i++) {  // expect: on threads.*no conflicts
    switch (i % 5) {
      case 0:
        cells[i + by] = cells[i] + 1;
        break;
      case 1:
        cells[i + by] = cells[i] * 3;
        break;
      case 3:
        cells[i + by] = 0.5;
        break;
    }
  }
}

__attribute__((noinline)) static double look_up(double value) {
  int i = 0;
  while (i < 15 && table[i] < value) i++;
  return table[i] + i;
}

KERNEL void classify(double* to, int count) {
  for (int i = 0; i < count; i++) to[i] = look_up(to[i]);  // expect: on threads.*1 pair
}

static void sort_row(double* row, int length) {
  double sorted[8];
  for (int i = 0; i < length; i++) {
    int j = i;
    for (; j > 0 && sorted[j - 1] > row[i]; j--) sorted[j] = sorted[j - 1];
    sorted[j] = row[i];
  }
  for (int i = 0; i < 8; i++) row[i] = sorted[i % length];
}

KERNEL void sort_rows(int count, int length) {
  sort_row(x, length);
  for (int i = 0; i < count; i++) sort_row(grid[i], 8);  // expect: on threads
}

KERNEL long tally(int count) {
  int sum = INT_MIN, most = -5, last = -1;
  for (int i = 0; i < count; i++) {  // expect: on threads
    last = steps[at[i]];
    sum += i < 2 ? INT_MAX : 0;
    if (last & 1) sum -= last;
    most = last > most ? last : most;
  }
  return sum + 1000L * most + last;
}

static inline double logarithm(double value) { return log(value); }

KERNEL void logarithms(int count) {
  for (int i = 0; i < count; i++) y[i] = logarithm(x[at[i]]);  // expect: on threads
}

KERNEL void add_code(const int* code, int count) {
  for (int i = 0; i < count; i++) y[i] = x[at[i]] + *code;  // expect: on threads
}

KERNEL void set_code(int* code, int count) {
  for (int i = 0; i < count; i++) {  // expect: on threads
    y[i] = x[at[i]];
    if (i == 150) *code = EINVAL;
  }
}

KERNEL void add_code_in_nest(const int* code, int count) {
  for (int i = 0; i < count; i++) y[i] = x[i] + *code;
}

KERNEL double total(int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += x[at[i]];  // expect: updates of sum decides its bits
  return sum;
}

KERNEL void chase(int* next, int count) {
  for (int i = 0; i < count; i++) next[next[i]] = i;  // expect: a store may change next
}

KERNEL void smooth(int count) {
  for (int i = 1; i < count; i++) y[i] = y[i - 1] + x[at[i]];  // expect: not on threads
}

KERNEL int find(int count) {
  int i = 0;
  for (; i < count && x[at[i]] < 40; i++) y[i] = 1;  // expect: several exits
  return i;
}

static _Thread_local double own = 1;
__attribute__((noinline)) static double scaled(double value) { return own * value; }

KERNEL void scale(int count) {
  for (int i = 0; i < count; i++) y[i] = scaled(x[i]);  // expect: each thread has its own
}

static unsigned long mixed(unsigned long sum, const void* bytes, size_t size) {
  for (const volatile unsigned char* byte = bytes; size-- > 0;) sum = sum * 31 + *byte++;
  return sum;
}

static void show(const char* name, double result) {
  const int error = errno;
  unsigned long sum = mixed(mixed(0, x, sizeof x), y, sizeof y);
  sum = mixed(mixed(mixed(sum, steps, sizeof steps), grid, sizeof grid), table, sizeof table);
  printf("%s %lx %a %d\n", name, sum, result, error);
  fprintf(stderr, "%s: %s\n", name, tbda_rescheduled_runs > 0 ? "threads" : "serial");
  for (volatile int i = 0; i < 2 * n; i++) x[i] = i * 37 % 101 / 2.0 + 1, y[i] = i % 7;
  tbda_rescheduled_runs = errno = 0;
}

int main(void) {
  double* row[n];
  for (volatile int i = 0; i < 4 * n; i++) at[i] = i * 7 % n, grid[i / 4][i % 8] = i * 13 % 17;
  for (volatile int i = 0; i < n; i++) first[i + 1] = first[i] + i % 4, row[i] = grid[i];
  for (volatile int i = 0; i < 16; i++) table[i] = 3 * i;
  errno = 0, show("start", 0);
  own = 3;

  orbits(steps, n, 1), show("orbits", 0);
  orbits(NULL, 0, 1), orbits(steps, 1, 27), show("orbits of none or one", 0);
  gather(y, x, at, n), show("gather", 0);
  gather(x + 5, x, at, n), show("gather in place", 0);
  scatter(y, first, 0), show("scatter nothing", 0);
  int rising[n];
  for (volatile int i = 0; i < n; i++) rising[i] = 2 * i;
  scatter(y, rising, n), show("scatter", 0);
  rising[n - 1] = 0, scatter(y, rising, n), show("scatter twice to one place", 0);
  multiply(&(struct Matrix){n, first, at, x}, x, y), show("multiply", 0);
  multiply(&(struct Matrix){n, first, at, x}, y, y), show("multiply in place", 0);
  rows(row, n), show("rows", 0);
  row[150] = row[3] + 7, rows(row, n), show("rows that overlap", 0);
  shift(x, n, n), show("shift far", 0);
  shift(x, n, 5), show("shift near", 0);
  classify(x, n), show("classify", 0);
  classify(table, 16), show("classify the table", 0);
  sort_rows(n, 8), show("sort", 0);
  show("tally", tally(n));
  x[at[3]] = -1, x[at[n - 2]] = 0, logarithms(n), show("logarithms", 0);
  x[at[3]] = 0, x[at[n - 2]] = -1, logarithms(n), show("logarithms with other errors", 0);
  errno = EPERM, add_code(&errno, n), show("read errno", 0);
  errno = EPERM, add_code_in_nest(&errno, n), show("read errno in a nest", 0);
  set_code(&errno, n), show("write errno", 0);
  show("total", total(n));
  chase(at, n), smooth(n), scale(n), show("others", find(n));
}
