// A loop under an OpenMP directive has the line of its keyword, and its true trip count.
// { dg-do run }
// { dg-options "-fopenmp" }
#include <stdio.h>
int a[40];
int main(void) {
  int sum = 0;
#pragma omp simd safelen(4)
  for (int i = 4; i < 24; i++)  // @simd { dg-final { loop invocations=1 iterations=20 } }
    a[i] = a[i - 4] + 1;  // { dg-final { flow a from=here carrier=simd distances=4 count=16 } }
#pragma omp parallel for num_threads(2) \
    reduction(+ : sum)
  for (int i = 0; i < 40; i++)  // { dg-final { loop invocations=1 iterations=40 } }
    sum += a[i];
  printf("%d\n", sum);
}
