// A five-point stencil between two grids.
#include "bench/program.h"

static void relax(int n, double to[n][n], double from[n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i][j] =
          0.2 * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i - 1][j] + from[i + 1][j]);
}

int main(int argc, char** argv) {
  const int n = scaled_side(argv, 1000, 2);
  void* a = new_numbers(n * n);
  void* b = new_numbers(n * n);
  for (int step = scaled_steps(argv, 80); step > 0; step--) {
    relax(n, b, a);
    relax(n, a, b);
  }
  print_sum(a, n * n);
}
