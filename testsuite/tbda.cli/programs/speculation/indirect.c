// indirect SEED PERCENT: that share of the iterations reads what a recent one wrote.
#include <stdio.h>
#include <stdlib.h>

enum { n = 2000 };

static unsigned mix(unsigned x) {
  for (int round = 0; round < 20; round++) x = (x ^ (x >> 15)) * 2246822519U + 1;
  return x;
}

static void scatter(unsigned* a, const int* p, const int* q, int count) {
#pragma tbda speculate(a)
  for (int i = 0; i < count; i++) a[p[i]] = mix(a[q[i]]);
}

int main(int argc, char** argv) {
  static unsigned a[2 * n];
  static int p[n];
  static int q[n];
  if (argc != 3) return 2;
  srand((unsigned)strtol(argv[1], NULL, 10));
  const long percent = strtol(argv[2], NULL, 10);
  for (int i = 0; i < 2 * n; i++) a[i] = (unsigned)rand();
  for (int i = 0; i < n; i++) {
    const int other = rand() % (i + 1);
    p[i] = p[other];
    p[other] = i;
  }
  for (int i = 0; i < n; i++) {
    q[i] = i >= 8 && rand() % 100 < percent ? p[i - 1 - rand() % 8] : n + rand() % n;
  }
  scatter(a, p, q, n);
  for (int i = 0; i < 2 * n; i++) printf("%u\n", a[i]);
  return 0;
}
