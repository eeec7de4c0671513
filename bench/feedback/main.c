// Runs each loop REPEATS times on arrays that lie apart, and prints its least CPU time.
#include <time.h>

#include "bench/feedback/loops.h"
#include "bench/program.h"

enum { n = 1000, stride = 1040, trials = 9 };

static unsigned char bytes[3][stride];
static float reals[6][stride];
static unsigned words[3][stride];

static void run_blend(void) { blend(&(struct Images){bytes[0], bytes[1], bytes[2], n}); }
static void run_advance(void) {
  advance(reals[0], reals[1], reals[2], reals[3], reals[4], reals[5], n);
}
static void run_differ(void) { differ(words[0], words[1], words[2], n); }
static void run_append(void) { append(&(struct Buffer){bytes[0], 0}, bytes[1], n); }

static void measure(const char* name, void (*run)(void), int repeats) {
  double least = INFINITY;
  for (int trial = 0; trial < trials; trial++) {
    const clock_t start = clock();
    for (int repeat = 0; repeat < repeats; repeat++) run();
    least = fmin(least, (double)(clock() - start));
  }
  printf("%s %g\n", name, least);
}

int main(int argc, char** argv) {
  const int repeats = argc > 1 ? atoi(argv[1]) : 1;
  measure("blend", run_blend, repeats);
  measure("advance", run_advance, repeats);
  measure("differ", run_differ, repeats);
  measure("append", run_append, repeats);
  return 0;
}
