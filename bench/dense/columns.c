// Walks a large matrix against its layout: each column is summed, and then centred on its mean.
#include "bench/program.h"

static void centre(int n, double a[n][n]) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i][j];
    for (int i = 0; i < n; i++) a[i][j] += 1 - sum / n;
  }
}

int main(int argc, char** argv) {
  const long n = scaled_side(argv, 3700, 2);
  void* a = new_numbers(n * n);
  for (int step = scaled_steps(argv, 1); step > 0; step--) centre(n, a);
  print_sum(a, n * n);
}
