// An implicit solver for coupled fields: each step solves a block-tridiagonal system along every
// line of a grid. The work is in callees whose loops have four iterations.
#include "bench/program.h"

enum { fields = 4, line_length = 40 };

typedef double Vector[fields];
typedef double Block[fields][fields];

static void fill(Block block, double diagonal, const Vector state) {
  for (int i = 0; i < fields; i++)
    for (int j = 0; j < fields; j++) block[i][j] = (i == j) * diagonal + 0.01 * state[i] * state[j];
}

static void subtract_product(Block from, Block left, Block right) {
  for (int i = 0; i < fields; i++)
    for (int j = 0; j < fields; j++)
      for (int k = 0; k < fields; k++) from[i][j] -= left[i][k] * right[k][j];
}

static void subtract_image(Vector from, Block block, const Vector vector) {
  for (int i = 0; i < fields; i++)
    for (int k = 0; k < fields; k++) from[i] -= block[i][k] * vector[k];
}

/// Multiplies the other two by the inverse of `pivot`, whose diagonal dominates.
static void divide(Block pivot, Block block, Vector vector) {
  for (int p = 0; p < fields; p++) {
    const double scale = 1 / pivot[p][p];
    for (int j = 0; j < fields; j++) {
      pivot[p][j] *= scale;
      block[p][j] *= scale;
    }
    vector[p] *= scale;
    for (int i = 0; i < fields; i++) {
      if (i == p) continue;
      const double factor = pivot[i][p];
      for (int j = 0; j < fields; j++) {
        pivot[i][j] -= factor * pivot[p][j];
        block[i][j] -= factor * block[p][j];
      }
      vector[i] -= factor * vector[p];
    }
  }
}

static void solve_line(Vector* line) {
  Block upper[line_length];
  for (int at = 0; at < line_length; at++) {
    Block lower, middle;
    fill(lower, -0.5, line[at]);
    fill(middle, 2, line[at]);
    fill(upper[at], -0.5, line[at]);
    if (at > 0) {
      subtract_product(middle, lower, upper[at - 1]);
      subtract_image(line[at], lower, line[at - 1]);
    }
    divide(middle, upper[at], line[at]);
  }
  for (int at = line_length - 2; at >= 0; at--) subtract_image(line[at], upper[at], line[at + 1]);
}

int main(int argc, char** argv) {
  const int lines = scaled_side(argv, 400, 1);
  Vector* grid = new_numbers(lines * line_length * fields);
  for (int step = scaled_steps(argv, 100); step > 0; step--)
    for (int line = 0; line < lines; line++) solve_line(grid + line * line_length);
  print_sum(grid, lines * line_length * fields);
}
