// Parallel loops that OpenMP does not take, or that GCC would compile wrongly.
#include <stddef.h>
#include <stdio.h>

#define STRICT 0
int a[3000], grid[60][60];
char text[64], *places[3000];

static int folded_jump(void) {
  // expect: declined .*jump
  for (int i = 0; i < 3000; i++) {
    if (STRICT && a[i] < 0) return 1;
    a[i] += i;
  }
  return 0;
}

static void wrapping(size_t n, unsigned m) {
  // expect: declined
  for (size_t i = n - 1; i < n; i--) a[i] += 2;
  // expect: declined
  for (unsigned i = m - 1; i != -1U; i--) a[i] += 3;
}

static void unsigned_recurrence(unsigned n) {
  // expect: declined .*sequential
  for (unsigned i = 2; i < n; i++) {
    int work = 0;
    for (int k = 0; k < 3; k++) work += k * i;
    a[i] = a[i - 2] / 2 + work;
  }
}

static void real_limits(int n) {
  const double span = 3, step = 0.001;
  // expect: declined .*(real number|canonical)
  for (int i = 0; i < span / step; i++) a[i] += 1;
  // expect: proved
  for (int i = 0; i < 3e3; i++) a[i] += 1;
  // expect: declined .*real number
  for (int i = 0; i < (double)n; i++) a[i] += 1;
  // expect: proved
  for (int i = 0; i < (int)(span * 1e3); i++) a[i] += 1;
}

int main(void) {
  real_limits(3000);
  folded_jump();
  wrapping(3000, 3000);
  unsigned_recurrence(3000);
  // expect: proved
  for (int i = 0, j; i < 60; i++)
    for (j = 0; j < 60; j++) grid[i][j] = i - j;
#ifdef _OPENMP
#pragma omp parallel for
#endif
  // expect: declined .*directive already
  for (int i = 0; i < 3000; i++) places[i] = text + i % 61;
  char* furthest = text;
  // expect: declined
  for (int i = 0; i < 3000; i++)
    if (places[i] > furthest) furthest = places[i];
  printf("%d %d %td\n", a[2999], grid[9][4], furthest - text);
}
