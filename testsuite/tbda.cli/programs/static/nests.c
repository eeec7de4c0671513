#include <stdio.h>

double x[100], y[100], grid[20][20];

void copy(double* to, const double* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

void wave(int n) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) grid[i][j] = grid[i - 1][j] + grid[i][j - 1];
}

void shift(int n, int k) {
  for (int i = 0; i < n; i++) x[i + k] = x[i] + 1;
}

void search(void) {
  for (int i = 0; y[i] < 0; i++) x[i] = 0;
}

void print(void) {
  for (int i = 0; i < 2; i++) printf("%g\n", x[i]);
}

int main(void) {
  copy(x, y, 100);
  wave(20);
  shift(50, 50);
  search();
  print();
}
