#include <stdio.h>
#include <stdlib.h>

int a[100], b[100], c[100], last;

static void spread(int step) {
  for (int i = 0; i < 100; i++) a[i ^ 1] = (i ^ 1) + 2 * step;  // beyond a proof
}

static void recur(void) {
  for (int i = 1; i < 100; i++) b[i] += b[i - 1] % 3;
}

static void leave_last(void) {
  for (int i = 0; i < 100; i++) last = c[i ^ 1] = a[i];  // likewise
}

int main(int argc, char** argv) {
  const int steps = argc > 1 ? atoi(argv[1]) : 20;
  for (int step = 0; step < steps; step++) {
    spread(step);
    recur();
    leave_last();
  }
  printf("%d %d\n", b[99], last);
}
