// a[p[i]] = f(a[q[i]]) with and without its mark, by the weight of f and the share of iterations
// that read what the one before wrote.
#include <string.h>
#include <time.h>

#include "bench/program.h"

enum { most = 1 << 22, repeats = 5 };

static int p[most];
static int q[most];

static double f(double x, int rounds) {
  for (int round = 0; round < rounds; round++) x = 3.9 * x * (1 - x);
  return x;
}

static void serial(double* a, int n, int rounds) {
  for (int i = 0; i < n; i++) a[p[i]] = f(a[q[i]], rounds);
}

static void speculative(double* a, int n, int rounds) {
#pragma tbda speculate(a)
  for (int i = 0; i < n; i++) a[p[i]] = f(a[q[i]], rounds);
}

static double seconds(void (*loop)(double*, int, int), double* a, int n, int rounds) {
  for (int i = 0; i < 2 * n; i++) a[i] = (scramble(i) % 998 + 1) / 1000.0;
  struct timespec start;
  struct timespec end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  loop(a, n, rounds);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}

static void measure(int n, int rounds, int per_thousand) {
  static double expected[2 * most];
  static double found[2 * most];
  for (int i = 0; i < n; i++) {
    p[i] = (int)(i * 40503L % n);  // a permutation, as n is a power of two
    q[i] = i > 0 && (int)(scramble(i) % 1000) < per_thousand ? p[i - 1] : n + p[i];
  }
  double plain = INFINITY;
  double marked = INFINITY;
  for (int run = 0; run < repeats; run++) {
    plain = fmin(plain, seconds(serial, expected, n, rounds));
    marked = fmin(marked, seconds(speculative, found, n, rounds));
    if (memcmp(expected, found, 2 * n * sizeof *found) != 0) {
      fputs("the speculative loop gives a wrong result\n", stderr);
      exit(1);
    }
  }
  printf("%9.0f ns %9g%% %8.2fx\n", plain / n * 1e9, per_thousand / 10.0, plain / marked);
}

int main(void) {
  const int shares[] = {0, 1, 10, 100, 1000};
  puts("   iteration  conflicts   speedup");
  for (int rounds = 1024; rounds >= 4; rounds /= 16) {
    for (int i = 0; i < 5; i++) measure(rounds > 4 ? (1 << 26) / rounds : most, rounds, shares[i]);
  }
  return 0;
}
