// Loops that the profiled input leaves free of conflicts, and another input does not.
// inputs: other
#include <math.h>
#include <stdio.h>

enum { count = 3000 };
int keys[count], values[count], wide[1 << 22];
double reals[count], results[count + 1], signs[count];

static void scatter(void) {
  // expect: declined
  for (int i = 0; i < count; i++) values[keys[i]] = values[keys[i]] * 2 + i;
}

static double greatest(void) {
  double top = reals[0];
  // expect: declined
  for (int i = 0; i < count; i++) top = top > reals[i] ? top : reals[i];
  return top;
}

static void scratch_among_results(void) {
  // expect: declined
  for (int i = 1; i <= count; i++) {
    results[0] = i;
    results[i] = results[0] * 2;
  }
}

static void too_large_to_copy(void) {
  // expect: declined
  for (int i = 0; i < count; i++) wide[i % 50]++;
}

static void hidden_sign(void) {
  // expect: declined
  for (int i = 0; i < count; i++) {
    const double size = lgamma(-0.5 - i % 4);
    signs[i] = size * signgam;
  }
}

int main(int argc, char** argv) {
  for (int i = 0; i < count; i++) keys[i] = argc > 1 ? i % 3 * (i < 30) + i * (i >= 30) : i;
  for (int i = 0; i < count; i++) reals[i] = argc > 1 && i == 2000 ? NAN : count - i;
  scatter();
  scratch_among_results();
  too_large_to_copy();
  hidden_sign();
  printf("%d %g %g %d %g\n", values[1], greatest(), results[argc > 1 ? 9 : count], wide[7],
         signs[77]);
}
