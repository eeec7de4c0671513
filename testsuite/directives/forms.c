// Parallel loops that OpenMP does not take, or that GCC would compile wrongly.
#include <stddef.h>
#include <stdio.h>

#define STRICT 0
int a[3000], grid[60][60];
char text[64], *places[3000];

static int folded_jump(void) {
  for (int i = 0; i < 3000; i++) {  // expect: declined .*jump
    if (STRICT && a[i] < 0) return 1;
    a[i] += i;
  }
  return 0;
}

static void wrapping(size_t n, unsigned m) {
  for (size_t i = n - 1; i < n; i--) a[i] += 2;  // expect: declined
  for (unsigned i = m - 1; i != -1U; i--) a[i] += 3;  // expect: declined
}

static void unsigned_recurrence(unsigned n) {
  for (unsigned i = 2; i < n; i++) {  // expect: declined .*sequential
    int work = 0;
    for (int k = 0; k < 3; k++) work += k * i;
    a[i] = a[i - 2] / 2 + work;
  }
}

int main(void) {
  folded_jump();
  wrapping(3000, 3000);
  unsigned_recurrence(3000);
  for (int i = 0, j; i < 60; i++)  // expect: declined
    for (j = 0; j < 60; j++) grid[i][j] = i - j;
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int i = 0; i < 3000; i++) places[i] = text + i % 61;  // expect: declined .*directive already
  char* furthest = text;
  for (int i = 0; i < 3000; i++)  // expect: declined
    if (places[i] > furthest) furthest = places[i];
  printf("%d %d %td\n", a[2999], grid[9][4], furthest - text);
}
