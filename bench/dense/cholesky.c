// Cholesky factorisation by dot products, which accumulate in a register.
#include "bench/program.h"

static void fill(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) a[i][j] = 1.0 / (1 + i + j);
    a[i][i] += n;
  }
}

static void factorise(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double rest = a[i][j];
      for (int k = 0; k < j; k++) rest -= a[i][k] * a[j][k];
      a[i][j] = j == i ? sqrt(rest) : rest / a[j][j];
    }
}

int main(int argc, char** argv) {
  const int n = scaled_side(argv, 1000, 2);
  void* a = new_numbers(n * n);
  for (int step = scaled_steps(argv, 1); step > 0; step--) {
    fill(n, a);
    factorise(n, a);
  }
  print_sum(a, n * n);
}
