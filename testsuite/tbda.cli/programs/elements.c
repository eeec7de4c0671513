// Time steps over elements, whose work is mostly on the locals of a callee. One element and one
// step are unlike the others.
#include <stdio.h>

enum { steps = 30, elements = 2000, corners = 4, odd_step = 17, odd_element = 1234 };

double nodes[elements + corners], energy[elements], odd;

static double square_sum(const double* values) {
  double sum = 0;
  for (int k = 0; k < corners; k++)
    for (int l = 0; l < corners; l++) sum += values[k] * values[l];
  return sum;
}

static void sweep(int step) {
  for (int e = 0; e < elements; e++) {
    double local[corners];
    for (int k = 0; k < corners; k++) local[k] = nodes[e + k];
    energy[e] += square_sum(local);
    if (e == odd_element && step == odd_step) odd = energy[e - 3];
  }
}

int main(void) {
  for (int step = 0; step < steps; step++) sweep(step);
  printf("%g\n", odd);
}
