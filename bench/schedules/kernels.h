// Loop nests as people write them, for each form of array. The file that includes this defines
// `MATRIX(name)` as a parameter, and `AT(name, row, column)`.
#pragma once

#define KERNEL __attribute__((noinline)) static void

KERNEL product(int n, MATRIX(a), MATRIX(b), MATRIX(c)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += AT(a, i, k) * AT(b, k, j);
      AT(c, i, j) = sum;
    }
}

KERNEL gram(int n, MATRIX(a), MATRIX(c)) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      for (int k = 0; k < n; k++) AT(c, i, j) += AT(a, k, i) * AT(a, k, j);
      AT(c, j, i) = AT(c, i, j);
    }
}

KERNEL eliminate(int n, MATRIX(a)) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      AT(a, i, k) /= AT(a, k, k);
      for (int j = k + 1; j < n; j++) AT(a, i, j) -= AT(a, i, k) * AT(a, k, j);
    }
}

KERNEL smooth(int n, MATRIX(a), MATRIX(b)) {
  for (int step = 0; step < n / 4; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        AT(b, i, j) = (AT(a, i - 1, j) + AT(a, i, j - 1) + AT(a, i, j + 1) + AT(a, i + 1, j)) / 4;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        AT(a, i, j) = (AT(b, i - 1, j) + AT(b, i, j - 1) + AT(b, i, j + 1) + AT(b, i + 1, j)) / 4;
  }
}

/// Prints the time of each kernel, and then a checksum.
static void run_kernels(int n, MATRIX(a), MATRIX(b), MATRIX(c)) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      AT(a, i, j) = (i * 7 + j * 13) % 31 / 31.0 + (i == j ? n : 0);
      AT(b, i, j) = (i * 5 + j * 3) % 17 / 17.0;
    }
  for (int kernel = 0; kernel < 4; kernel++) {
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (kernel == 0) product(n, a, b, c);
    if (kernel == 1) gram(n, b, c);
    if (kernel == 2) eliminate(n, a);
    if (kernel == 3) smooth(n, a, b);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n", end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) * 1e-9);
  }
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) sum += AT(a, i, j) + AT(c, i, j);
  printf("%.9g\n", sum);
}
