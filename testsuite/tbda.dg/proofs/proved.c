// Loops that are parallel for every input, even where the run could not have shown it.
// { dg-do run }
#include <stdio.h>
double a[100], b[100], total;

void once(double *restrict to, const double *restrict from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] + 1;  // { dg-final { loop verdict=parallel evidence=proved } }
}
void rows(double *restrict m, int n) {
  for (int i = 0; i < n; i++) {                     // { dg-final { loop verdict=parallel evidence=proved } }
    double sum = 0;
    for (int j = 0; j < n; j++) sum += m[i * n + j];  // { dg-final { loop verdict=parallel evidence=proved } }
    m[i * n] = sum;
  }
}
void guarded(int n) {
  for (int i = 0; i < n; i++)                       // { dg-final { loop verdict=parallel evidence=proved } }
    if (b[i] > 0) a[2 * i] = a[2 * i + 1];
}
void in_memory(int n) {
  for (int i = 0; i < n; i++) total += a[i];        // { dg-final { loop verdict=parallel evidence=proved } }
}
void scratch(int n) {
  for (int i = 0; i < n; i++) {                     // { dg-final { loop verdict=parallel evidence=proved } }
    double pair[2];
    for (int k = 0; k < 2; k++) pair[k] = b[i] + k;
    a[i] = pair[0] * pair[1];
  }
}
int main(void) {
  once(b, a, 1);
  rows(a, 10);
  guarded(50);
  in_memory(100);
  scratch(100);
  printf("%g\n", total);
}
