// The threads of the pool are still alive at the exit, with their last events in their buffers.
// { dg-do run }
// { dg-options "-fopenmp" }
#include <stdio.h>

static int a[8][100];

static void fill(int* row) {
  for (int j = 1; j < 100; j++)  // @row { dg-final { loop invocations=8 iterations=792 } }
    row[j] = row[j - 1] + 1;     // { dg-final { flow row from=here carrier=row count=784 } }
}

int main(void) {
  int sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum)
  for (int i = 0; i < 8; i++) {
    fill(a[i]);
    sum += a[i][99];
  }
  printf("%d\n", sum);
}
