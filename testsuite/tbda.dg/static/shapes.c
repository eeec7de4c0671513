// Row lengths known only at run time: variable-length arrays and hand-flattened subscripts.
// { dg-do run }
#include <stdio.h>
double store[20 * 30];
void rows(int n, int m, double a[n][m]) {
  for (int i = 1; i < n; i++)        // @vla_i { dg-final { region model=scop } }
    for (int j = 0; j < m; j++)      // @vla_j
      a[i][j] = a[i - 1][j] + 1;     // { dg-final { static flow from=here carrier=vla_i status=exercised; no static flow from=here carrier=vla_j } }
}
void flat(int n, int m, double *a) {
  for (int i = 0; i < n; i++)        // @flat_i { dg-final { region model=scop } }
    for (int j = 1; j < m; j++)      // @flat_j
      a[i * m + j] = a[i * m + j - 1] + 1;  // { dg-final { static flow from=here carrier=flat_j status=exercised; no static flow from=here carrier=flat_i } }
}
int main(void) {
  rows(20, 30, (double(*)[30])store);
  flat(20, 30, store);
  printf("%g\n", store[599]);
}
