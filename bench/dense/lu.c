// LU factorisation without pivoting, by updates of the trailing matrix.
#include "bench/program.h"

static void fill(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) a[i][j] = 1.0 / (1 + i + 2 * j);
    a[i][i] += n;
  }
}

static void factorise(int n, double a[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j];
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
