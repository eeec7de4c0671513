// A seven-point stencil in three dimensions, on grids that no cache holds.
#include "bench/program.h"

static void diffuse(int n, double to[n][n][n], double from[n][n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        to[i][j][k] =
            0.4 * from[i][j][k] + 0.1 * (from[i - 1][j][k] + from[i + 1][j][k] + from[i][j - 1][k] +
                                         from[i][j + 1][k] + from[i][j][k - 1] + from[i][j][k + 1]);
}

int main(int argc, char** argv) {
  const long n = scaled_side(argv, 190, 3);
  void* a = new_numbers(n * n * n);
  void* b = new_numbers(n * n * n);
  for (int step = scaled_steps(argv, 6); step > 0; step--) {
    diffuse(n, b, a);
    diffuse(n, a, b);
  }
  print_sum(a, n * n * n);
}
