// A right program. It prints the same with GCC's own team of three.
#include <omp.h>
#include <stdio.h>

struct Span { int low, high; };
static void widen(struct Span *span, const struct Span *more) {
  if (more->low < span->low) span->low = more->low;
  if (more->high > span->high) span->high = more->high;
}
#pragma omp declare reduction(hull : struct Span : widen(&omp_out, &omp_in)) initializer(omp_priv = omp_orig)

static int seed = 3;
#pragma omp threadprivate(seed)

static long weigh(int rows, int columns, int table[rows][columns]) {
  static long sum;
#pragma omp single
  sum = 0;
#pragma omp for reduction(+ : sum) collapse(2)
  for (int i = rows - 1; i >= 0; i--)
    for (int j = 0; j < columns; j++) sum += printf("%s", "") + table[i][j] * (i + 1);
  return sum;
}

static int fibonacci(int k) {
  int one, other;
  if (k < 2) return k;
#pragma omp task shared(one)
  one = fibonacci(k - 1);
#pragma omp task shared(other)
  other = fibonacci(k - 2);
#pragma omp taskwait
  return one + other;
}

int main(int count, char **words) {
  (void)words;
  const int width = count + 6;
  int table[5][width], owners[23], threads[3] = {0}, i, mark = 10, chosen = 0, found = 0;
  struct Span span = {50, 50};
  printf("%d %d\n", _OPENMP > 0, omp_get_max_threads());

#pragma omp parallel for schedule(static, 3) num_threads(3) lastprivate(i)
  for (i = 0; i < 23; i++) owners[i] = omp_get_thread_num();
  for (int *at = owners; at < owners + i; at++) printf("%d", *at);
#pragma omp parallel for schedule(static, 2) reduction(+ : threads[:3])
  for (int *at = owners + 22; at >= owners + 2; at -= 2) threads[*at] += 1 + omp_get_thread_num();
#pragma omp parallel for reduction(hull : span)
  for (int k = 0; k < 23; k++) span.low = k + owners[k] < span.low ? k + owners[k] : span.low;
  printf(" %d %d %d %d %d\n", span.low, span.high, threads[0], threads[1], threads[2]);

  seed = 5;
#pragma omp parallel copyin(seed) firstprivate(mark) reduction(+ : found)
  {
    int row[width], told;
    mark += omp_get_thread_num();
    seed *= mark;
#pragma omp for firstprivate(chosen) lastprivate(chosen)
    for (int k = 0; k < 5; k++) {
      for (int j = 0; j < width; j++) row[j] = k * j + seed;
      for (int j = 0; j < width; j++) table[k][j] = row[width - 1 - j];
      chosen += k;
    }
#pragma omp single copyprivate(told)
    told = fibonacci(10);
    found = told + (int)weigh(5, width, table) + omp_get_num_threads();
  }
  printf("%d %d %d %d\n", mark, seed, chosen, found);

#pragma omp parallel for firstprivate(mark) lastprivate(conditional : mark)
  for (int k = 0; k < 9; k++)
    if (k % 7 == 0) mark = k;
  int *cursor = owners;
#pragma omp target map(cursor[0:9]) defaultmap(firstprivate : scalar)
  *cursor++ = found++;
  printf("%d %d %d\n", mark, (int)(cursor - owners), found);
}
