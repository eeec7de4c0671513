// What the proof assumes is tested in the patch. Each other input fails one of the tests.
// inputs: 0 64 64 | 1 64 64 | -1 64 64 | 5000 3 64 | 5000 64 0 | 5000 64 400000
#include <stdio.h>
#include <stdlib.h>

enum { count = 5000 };
static unsigned cells[4 * count];

static void add_one(unsigned* to, const unsigned* from) {
  // expect: guarded
  for (int i = 0; i < count; i++) to[i] = from[i] + 1;
}

static void shifted(int by) {
  // expect: guarded.* by
  for (int i = 1; i < count; i++) cells[i + by] = cells[i] * 3 + 1;
}

static void rows(int stride, int width) {
  // expect: guarded.*stride
  for (int row = 0; row < 70; row++)
    for (int at = 0; at < width; at++)
      cells[row * stride + at] = cells[row * stride + at] * 5 + row;
}

// A private `part` would change the result of an overlap, so the serial loop is kept beside it.
static unsigned total(unsigned* sum, const unsigned* values) {
  // expect: guarded.* reduction\(\+:sum\[0:1\]\)
  for (int i = 0; i < count; i++) sum[0] += values[i];
  return *sum;
}

static void columns(long* sums, int width) {
  // expect: guarded.* reduction\(\+:sums\[0:
  for (int row = 0; row < 8; row++)
    for (int at = 0; at < width; at++) sums[at] += row ^ at;
}

int main(int argc, char** argv) {
  const int apart = argc > 1 ? atoi(argv[1]) : count;
  const int stride = argc > 2 ? atoi(argv[2]) : 64, width = argc > 3 ? atoi(argv[3]) : 64;
  add_one(cells + 1 + apart, cells + 1);
  shifted(apart);
  rows(stride, 64);
  const unsigned sum = total(cells + 1 + apart, cells + 1);
  long* sums = width ? calloc(width, sizeof *sums) : NULL;
  columns(sums, width);
  unsigned digest = 0;
  for (int i = 0; i < 4 * count; i++) digest = digest * 31 + cells[i];
  printf("%u %u %ld\n", digest, sum, width ? sums[width - 1] : 0);
}
