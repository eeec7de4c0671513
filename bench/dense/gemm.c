// A matrix product, row by row.
#include "bench/program.h"

static void multiply(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char** argv) {
  const int n = scaled_side(argv, 600, 2);
  void* a = new_numbers(n * n);
  void* b = new_numbers(n * n);
  void* c = new_numbers(n * n);
  for (int step = scaled_steps(argv, 1); step > 0; step--) multiply(n, c, a, b);
  print_sum(c, n * n);
}
