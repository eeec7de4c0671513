// A five-point stencil in place: every loop carries a dependence.
#include "bench/program.h"

static void relax(int n, double a[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j + 1] + a[i][j - 1]);
}

int main(int argc, char** argv) {
  const int n = scaled_side(argv, 1000, 2);
  void* a = new_numbers(n * n);
  for (int step = scaled_steps(argv, 70); step > 0; step--) relax(n, a);
  print_sum(a, n * n);
}
