// What a report adds to a verdict.
// { dg-do run }
#include <stdio.h>
int a[100], b[100], c[100], from[100], sum;
static void step(int i) { a[i] = a[i - 4] + 1; }
int main(void) {
  int t;
  for (int i = 4; i < 100; i++)    // { dg-final { loop verdict=sequential safe_vector_length=4 conflict_probability=0.958 } }
    step(i);
  // { dg-final { scan-report {sequential: flow dependence on a at distance 4, in 96% of the iterations} --top 9 } }
  // { dg-final { scan-report {^ +via step \(.*witnesses.c:9\)} --top 9 } }
  for (int i = 1; i < 100; i++) {  // { dg-final { loop verdict=sequential safe_vector_length=1 } }
    t = a[i] * 2;
    b[i] = t + 1;
    c[i] = c[i - 1] + b[i];
  }
  // { dg-final { scan-report {would free a parallel part: line 13-14\.} --top 9 } }
  for (int i = 0; i < 100; i++) {  // { dg-final { loop verdict=parallel safe_vector_length=null witness=null } }
    t = c[i];
    sum += t;
  }
  // { dg-final { scan-report {^  #pragma omp parallel for private\(t\) reduction\(\+:sum\)$} --top 9 } }
  for (int i = 0; i < 100; i++) from[i] = i % 25 == 24 ? i - 1 : i;
  for (int i = 0; i < 100; i++)    // { dg-final { loop verdict=speculative conflict_probability=0.04 } }
    b[from[i]] = b[from[i]] * 3 + 1;
  // { dg-final { scan-report {witnesses.c:24 +main +sequential} --threshold 0.03 } }
  printf("%d %d\n", sum, b[23]);
}
