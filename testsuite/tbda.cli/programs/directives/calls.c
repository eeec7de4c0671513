// Loops whose work is in callees. The other inputs make the declined ones conflict.
// inputs: 1 | 3 | 0 9000
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { count = 3000, width = 8 };
static long grid[count + 1][width], results[count];
static long calls;
long shared_scratch;
static int reach;
static const long* kept[count];

struct view {
  long* cells;
  int stride;
};

static void fill(long* row, int length, int seed) {
  for (int k = 0; k < length; k++) row[k] = row[k] * 3 + seed + k;
}

static long sum(const long* row) {
  long total = 0;
  for (int k = 0; k < width; k++) total += row[k];
  return total;
}

static int place(int row, int column) { return row * width + column; }
static void set(struct view in, int row) { in.cells[row * in.stride] += row; }
static void add(long* total, long value) { *total += value; }
static void scatter(int at, long value) { results[at] += value; }
static void neighbour(int row) { grid[row + reach][0] = grid[row][0] + sum(grid[row]) % 5; }
static long by_name(void) { return shared_scratch * 2; }
static void keep(int at, const long* value) { kept[at] = value; }
static void bounds(int row, int* first, int* last) { *first = row % 3, *last = 5; }
static long depth(int n) { return n > 0 ? 1 + depth(n - 1) : 0; }
static int ascending(const void* a, const void* b) {
  return (*(const long*)a > *(const long*)b) - (*(const long*)a < *(const long*)b);
}

static void check(long value) {
  if (value >= 0) return;
  fprintf(stderr, "negative\n");
  exit(3);
}

static const long* context;
static void give_up(const long* where) {
  printf("%ld\n", *where);
  exit(0);
}
static void expect_other(int value, int bad) {
  if (value == bad) give_up(context);
}

static long traced(long value, int verbose) {
  if (verbose) printf("%ld\n", value);
  return value + 1;
}

static long on_the_heap(int seed) {
  long* row = calloc(width, sizeof *row);
  fill(row, width, seed);
  const long total = sum(row);
  free(row);
  return total;
}

static void print(void) {
  unsigned long digest = calls;
  for (int i = 0; i < count; i++) digest = digest * 31 + results[i] + sum(grid[i]);
  printf("%lu\n", digest);
}

int main(int argc, char** argv) {
  const int extra = argc > 1 ? atoi(argv[1]) : 0, length = width + extra;
  long* flat = &grid[0][0];
  reach = extra > 0;

  // expect: proved
  for (int i = 0; i < count; i++) fill(grid[i], width, i);
  // expect: guarded.*length
  for (int i = 0; i < count; i++) fill(flat + i * width, length, i);
  // expect: proved
  for (int i = 0; i < count; i++) flat[place(i, 2)] += flat[place(i, 3)];
  print();

  const struct view whole = {flat, width - extra % 2 * width};
  // expect: guarded.*stride
  for (int i = 0; i < count; i++) set(whole, i);
  // expect: only the run shows
  for (int i = 0; i < count; i++) neighbour(i);
  print();

  long row[width], total = 0;
  // expect: proved.*private\(row\)
  for (int i = 0; i < count; i++) {
    for (int k = 0; k < width; k++) row[k] = k;
    fill(row, width, i);
    results[i] = sum(row);
  }
  // expect: proved.*reduction\(\+:total\)
  for (int i = 0; i < count; i++) add(&total, results[i]);
  // expect: declined.*callee by_name names shared_scratch
  for (int i = 0; i < count; i++) {
    shared_scratch = i + total;
    results[i] = by_name() + sum(grid[i]);
  }
  // expect: declined.*keeps the address of total
  for (int i = 0; i < count; i++) {
    total = i;
    keep(i, &total);
    results[i] += sum(grid[i]);
  }
  calls += kept[0] == &total;
  print();

  // expect: proved
  for (int i = 0; i < count; i++) {
    int first, last;
    bounds(i, &first, &last);
    for (int k = first; k < last; k++) results[i] += k;
  }
  // expect: proved
  for (int i = 0; i < count; i++) results[i] += on_the_heap(i);
  // expect: proved
  for (int i = 0; i < count; i++) qsort(grid[i], width, sizeof(long), ascending);
  // expect: proved
  for (int i = 0; i < count; i++) {
    assert(results[i] != -1);
    check(sum(grid[i]) * 0 + i);
  }
  // expect: proved
  for (int i = 0; i < count; i++) scatter(i * 7 % 100, sum(grid[i]) + sum(grid[i + 1]));
  const int verbose = argc > 2;
  // expect: guarded.*verbose
  for (int i = 0; i < count; i++) results[i] = traced(results[i] + sum(grid[i]), verbose);
  // expect: only the run shows.*calls depth recursively
  for (int i = 0; i < count; i++) results[i] += depth(9);
  print();

  long line = 0;
  context = &line;
  // expect: declined.*ends the program may read line
  for (int i = 0; i < count; i++) {
    line = i;
    results[i] += sum(grid[i]);
    expect_other(i, extra == 3 ? 2000 : -1);
  }
}
