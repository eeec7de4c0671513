// The kernels on arrays behind pointers: flattened with -DFLAT, with rows of a fixed length with
// -DSIDE=N, and otherwise of variable length.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef SIDE
#define SIDE n
#endif

#ifdef FLAT
#define MATRIX(name) double* name
#define AT(name, row, column) (name)[(row)*n + (column)]
#else
#define MATRIX(name) double name[][SIDE]
#define AT(name, row, column) (name)[row][column]
#endif

#include "bench/schedules/kernels.h"

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1;
  void* arrays[3];
  for (int k = 0; k < 3; k++) arrays[k] = calloc(n, sizeof(double[SIDE]));
  run_kernels(n, arrays[0], arrays[1], arrays[2]);
}
