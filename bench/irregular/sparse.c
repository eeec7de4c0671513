// The power method on a sparse matrix in compressed rows, with 4 to 19 scattered entries in each.
#include "bench/program.h"

enum { longest_row = 19 };

struct Matrix {
  int rows;
  int* starts;
  int* columns;
  double* values;
};

static struct Matrix new_matrix(int rows) {
  struct Matrix matrix = {rows, calloc(rows + 1, sizeof(int)),
                          malloc(rows * longest_row * sizeof(int)),
                          new_numbers(rows * longest_row)};
  for (int row = 0; row < rows; row++) {
    matrix.starts[row + 1] = matrix.starts[row] + longest_row - scramble(row) % 16;
    for (int at = matrix.starts[row]; at < matrix.starts[row + 1]; at++)
      matrix.columns[at] = scramble(at) % rows;
  }
  return matrix;
}

static void multiply(const struct Matrix* matrix, const double* x, double* y) {
  for (int row = 0; row < matrix->rows; row++) {
    double sum = 0;
    for (int at = matrix->starts[row]; at < matrix->starts[row + 1]; at++)
      sum += matrix->values[at] * x[matrix->columns[at]];
    y[row] = sum;
  }
}

int main(int argc, char** argv) {
  const int n = scaled_side(argv, 100000, 1);
  const struct Matrix matrix = new_matrix(n);
  double* x = new_numbers(n);
  double* y = new_numbers(n);
  for (int step = scaled_steps(argv, 70); step > 0; step--) {
    multiply(&matrix, x, y);
    double squares = 0;
    for (int i = 0; i < n; i++) squares += y[i] * y[i];
    const double scale = 1 / sqrt(squares);
    for (int i = 0; i < n; i++) x[i] = scale * y[i];
  }
  print_sum(x, n);
}
