/* Storage that no clause can copy. inputs: 1 | 2 */
#include <stdio.h>
#include <stdlib.h>

enum { N = 4000, K = 24, BINS = 40000 };
double x[N], y[N];
int key[N];

static double shared_row[K];
static void fill_row(int i) {
  for (int k = 0; k < K; k++) shared_row[k] = x[i] + k;
}

void named_by_both(int n) {
  // expect: proved.*lastprivate.tbda_last_shared_row
  for (int i = 0; i < n; i++) {
    fill_row(i);
    y[i] += shared_row[i % 2] + shared_row[K - 1];
  }
}

static double smooth(int i) {
  static double window[K];
  double sum = 0;
  for (int k = 0; k < K; k++) window[k] = x[i] * k;
  for (int k = 0; k < K; k++) sum = sum / 2 + window[K - 1 - k];
  return sum;
}

void named_by_callee(int n) {
  // expect: proved
  for (int i = 0; i < n; i++) y[i] += smooth(i);
}

/* The first call after the loop reads what the last one in it has left. */
static double remember(int i, int again) {
  static double window[K];
  for (int k = 0; k < K && !again; k++) window[k] = x[i] * k;
  return window[K - 1];
}

void read_afterwards(int n, int again) {
  // expect: declined.*no later code reads what another left in window
  for (int i = 0; i < n; i++) y[i] += remember(i, 0);
  y[0] += remember(0, again);
}

static double pointed_to[K];
static double* const first = pointed_to;
static void fill_pointed_to(int i) {
  for (int k = 0; k < K; k++) pointed_to[k] = x[i] + k;
}

void behind_a_constant(int n) {
  // expect: declined
  for (int i = 0; i < n; i++) {
    fill_pointed_to(i);
    y[i] += first[1];
  }
}

struct statistics {
  double most, unused;
  long sum, count;
};

void members(int n, struct statistics* result) {
  struct statistics s = {-1, 7, 5, 1};
  // expect: proved
  for (int i = 0; i < n; i++) {
    s.sum += key[i] + (long)s.unused;
    s.count++;
  }
  // expect: guarded
  for (int i = 0; i < n; i++) {
    if (x[i] > s.most) s.most = x[i];
    s.sum -= key[i];
  }
  *result = s;
}

long bins[BINS];

void large_histogram(int n) {
  // expect: proved
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 50; k++) bins[(key[i] * k) % BINS] += k;
}

int main(int argc, char** argv) {
  const int mode = argc > 1 ? atoi(argv[1]) : 0, n = mode == 2 ? 0 : N;
  struct statistics s;
  for (int i = 0, seed = 1; i < N; i++) x[i] = key[i] = seed = (seed * 13 + 7) % 10007;
  named_by_both(n);
  named_by_callee(n);
  read_afterwards(n, mode == 1);
  behind_a_constant(n);
  members(n, &s);
  large_histogram(n);
  double sum = 0;
  for (int i = 0; i < BINS; i++) sum = sum * 0.9999 + y[i % N] + bins[i];
  printf("%.17g %g %g %g %ld %ld\n", sum, shared_row[3], s.most, s.unused, s.sum, s.count);
}
