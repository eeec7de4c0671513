// Loops that count as OpenMP asks, in other words.
// inputs: 0 | 1 | 7 | -5
#include <stdio.h>
#include <stdlib.h>

#define COUNT 2e3
long a[9000], grid[60][60];
int calls;

static int once(int n) { return calls++, n; }

void first_parts(int n, long* to, const long* from) {
  int i, k;
  // expect: proved
  for (int i = 0, end = n / 2; i < end; i++) a[i] += i;
  // expect: proved .*private\(j\)
  for (int i = 0, j; i < 60; i++)
    for (j = 0; j < 60; j++) grid[i][j] = i - j;
  // expect: guarded
  for (int i = n / 4, end = once(n); i < end; i++) {
    to[i] = from[i] + 1;
  }
  i = n / 3;
  // expect: guarded .*lastprivate\(i\)
  for (; i < n; i++) a[i] += 2;
  // expect: guarded .*lastprivate\(i\)
  for (k = 5, i = i / 2; i < n; i++) a[i] += k;
  a[0] += i;
}

int steps(int n) {
  int i, k;
  // expect: (proved|guarded) .*linear\(k:3\)
  for (i = 0, k = 0; i < n; i++, k += 3) a[i] += k;
  // expect: proved .*linear\(down:-1\)
  for (int up = 0, down = n; up < n; down--, up++) {
    a[up] += down;
    int down = 4;
    a[up] += down;
  }
  // expect: declined
  for (int up = 0, down = n - 1; up < down; up++, down--) a[up] += 1;
  // expect: declined .*canonical
  for (int up = 0, twice = 0; up < n; up++, twice += 2) {
    if (up % 3 == 0) continue;
    a[up] += twice;
  }
  // expect: declined
  for (int up = 0, next = 0; up < n; up++, next = up) a[up] += next;
  return k;
}

int whiles(int n, int stride) {
  int i = 0, k = 1;
  // expect: proved
  while (i < n) {
    a[i] += 5;
    i++;
  }
  i = n - 1;
  // expect: guarded .*linear\(k:2\)
  while (i >= 0) {
    a[i] += k;
    i -= stride;
    k += 2;
  }
  k += i;
  i = 0;
  // expect: declined .*canonical
  while (i < n) {
    i++;
    a[i] += 1;
  }
  i = 0;
  // expect: declined .*canonical
  while (i < n) {
    const int two = 2;
    a[i] += 1;
    i += two;
  }
  i = 0;
  // expect: declined .*canonical
  while (i < n) {
    a[i] += 1;
    i++;
    a[i] += 1;
    i++;
  }
  return k;
}

void real_limits(void) {
  // expect: proved
  for (int i = 0; i < COUNT - 1; i++) a[i] += 1;
  // expect: declined .*real number
  for (int i = 0; i < 2000.5; i++) a[i] += 1;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 3000;
  first_parts(n, a + (argc > 1), a);
  real_limits();
  unsigned long all = steps(n);
  all += whiles(n, 2);
  for (int i = 0; i < 9000; i++) all = all * 3 + a[i];
  printf("%lu %ld %d\n", all, grid[9][4], calls);
}
