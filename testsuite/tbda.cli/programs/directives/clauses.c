// The clauses come from the code, whatever the profiled input did.
// inputs: 0 0 | 1 5 | 4000 -1 | 4000 100000
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SLOT (i & 3)
int in[8000], out[8000], rejected;
long slots[4];

static void cold_count(int n, int limit) {
  // expect: proved.* reduction\(\+:rejected\)
  for (int i = 0; i < n; i++) {
    if (in[i] > limit) rejected++;
    out[i] = in[i] + 1;
  }
}

static int last_value(int n) {
  int kept = -7;
  // expect: firstprivate\(kept\) lastprivate\(kept\)
  for (int i = 0; i < n; i++) out[i] = kept = in[i] * 3;
  return kept;
}

static int last_match(int n, int limit) {
  int place = -1;
  // expect: lastprivate\(conditional:place\)
  for (int i = 0; i < n; i++)
    if (in[i] <= limit) place = i;
  return place;
}

static double last_root(int n, int limit) {
  double root = -1;
  // expect: declined
  for (int i = 0; i < n; i++)
    if (in[i] <= limit) root = sqrt(in[i]);
  return root;
}

static int counter_after(int n) {
  int i;
  // expect: guarded.* lastprivate\(i\)
  for (i = 5; i < n; i++) out[i] += i;
  return i;
}

static int stepped_twice(int n) {
  int at = 0;
  // expect: linear\(at:2\)
  for (int i = 0; i < n; i++) {
    out[at] += i;
    at = 1 + at;
    out[at++] -= i;
  }
  return at;
}

static void start_is_reused(int n, int from) {
  // expect: declined
  for (int i = from; i < n; i++) {
    from = in[i] * 2;
    out[i] += from;
  }
}

static void subscript_in_a_macro(int n) {
  // expect: proved.* reduction\(\+:slots\)
  for (int i = 0; i < n; i++) slots[SLOT] += in[i];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 4000, limit = argc > 2 ? atoi(argv[2]) : 9000;
  for (int i = 0; i < 8000; i++) in[i] = i * 37 % 101;
  cold_count(n, limit);
  printf("%d %d", rejected, last_value(n));
  printf(" %d %g", last_match(n, limit), last_root(n, limit));
  printf(" %d", counter_after(n));
  printf(" %d", stepped_twice(n));
  start_is_reused(n, argc);
  subscript_in_a_macro(n);
  unsigned digest = 0;
  for (int i = 0; i < 8000; i++) digest = digest * 31 + out[i];
  printf(" %u %ld %ld\n", digest, slots[0], slots[3]);
}
