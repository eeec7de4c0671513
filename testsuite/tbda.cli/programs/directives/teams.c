// Neighbouring loops that may share a team, and some that only seem to be neighbours.
// inputs: 0 | 1 | 7
#include <stdio.h>
#include <stdlib.h>

long a[302], b[302];

long step(int n) {
  long total = 0, t;
  int i;
  // expect: proved
  for (i = 0; i < n; i++) b[i + 1] = (a[i] + a[i + 2]) % 1000 + i;
  /* A comment of each kind lies between these. */
  // expect: proved .*reduction
  for (i = 0; i < n; i++) t = b[n - i], total += t;

  // expect: proved
  for (i = 0; i < n; i++) a[i + 1] = b[i] + total % 7;
  return total;
}

void apart(int n, int flag) {
  if (flag)
    for (int i = 0; i < n; i++) a[i] += b[i];
  for (int i = 0; i < n; i++) b[i] += a[i] % 5;
  a[0]++;
  for (int i = 0; i < n; i++) b[i] += a[i] % 3;
}

double x[300], y[300], z[300];
int ends[301];

void independent(int n, double* anywhere) {
  for (int i = 0; i < n; i++) x[i] = x[i] / 2 + i;  // needs no barrier
  for (int i = 0; i < n; i++) y[i] = y[i] / 2 + 1;
  for (int i = 0; i < n; i++) z[i] += x[n - 1 - i];
  for (int i = 0; i < n; i++) anywhere[i] += 2;
}

void bounded(int n) {
  for (int i = 0; i < 300; i++) ends[i] = (ends[i] + i / (n + 1) + n / (i + 1)) % 300;
  for (int i = 0; i < 300 - ends[299] / 100; i++) y[i] += x[i] / (i + 1) + z[i] / (i + 2);
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 300;
  long total = 0;
  for (int time = 0; time < 200; time++) {
    total += step(n);
    apart(n, argc == 1);
    independent(n, z);
    bounded(n);
  }
  printf("%ld %ld %g %g\n", total, b[0], y[5], z[0]);
}
