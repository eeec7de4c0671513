// Nests whose outer loop has too few iterations for the cores.
// inputs: 0 | 1 | 7 | -5
#include <stdio.h>
#include <stdlib.h>

double field[3][400], cube[2][2][400], lengths[3], pool[1300];
long sums[400];
int bound, table[1200];

static inline double heavy(double x) { return x / 3 + 7 / (x + 1) + 5 / (x + 2) + 2 / (x + 3); }

void plain(int n) {
  // expect: guarded .*collapse\(2\) schedule\(guided\)
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < n; i++) field[c][i] = heavy(field[c][i] + c);
  // expect: proved .*collapse\(2\)$
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < 400; i++) field[c][i] = heavy(field[c][i] + i);
  // expect: guarded .*collapse\(3\) if
  for (int p = 0; p < 2; p++) {
    for (int q = 1; q >= 0; q--) {
      for (long i = 0; i < n; i++) cube[p][q][i] = heavy(p + 2 * q + i);
    }
  }
}

long clauses(int n) {
  int c, i;
  long total = 0, t;
  // expect: proved .*collapse\(2\).* private\(i, t\) reduction\(\+:total\)
  for (c = 0; c < 3; c++)
    for (i = 0; i < n; i++) t = heavy(field[c][i]), total += t;
  return total;
}

void pointers(double* to, const double* from, int n) {
  // expect: guarded .*collapse\(2\)
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < n; i++) to[c * n + i] = heavy(from[c * n + i]);
}

void moving_bound(int* to) {
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < bound; i++) to[c * 400 + i] = heavy(i) > 1e9;
}

int refused(int n) {
  int i = -1;
  // expect: declined .*gain more
  for (int c = 0; c < 3; c++)
    for (i = 0; i < n; i++) field[c][i] = heavy(field[c][i]);
  // expect: guarded .*parallel for if
  for (int c = 0; c < 3; c++)
    for (int k = 1; k < n; k++) field[c][k] = heavy(field[c][k - 1]);
  for (int c = 0; c < 3; c++)
    for (int k = c; k < n; k++) field[c][k] = heavy(field[c][k]);
  for (int c = 0; c < 3; c++)
    for (int k = 0; k < n; k++) sums[c] += heavy(field[c][k]);
  for (int c = 0; c < 3; c++)
    for (int k = 0; k < n; k++) field[c][k] = heavy(field[c][k + (n < 9 ? c : 0)]);
  return i;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 400;
  plain(n);
  pointers(pool + (argc > 1), pool, n);
  bound = 400;
  moving_bound(table);
  const int last = refused(n);
  double all = 0;
  for (int i = 0; i < 400; i++)
    all = all / 2 + field[0][399 - i] + field[2][399 - i] + cube[1][0][399 - i] + pool[399 - i];
  printf("%ld %d %a %ld\n", clauses(n), last, all, sums[1]);
}
