// The same may-alias edge as ever, but one of the calls passes overlapping pointers.
// { dg-do run }
#include <stdio.h>
double x[65], y[65];
void scale(double *to, const double *from, int n) {
  for (int i = 0; i < n; i++) {      // @loop
    double value = from[i];          // { dg-final { static flow from=store carrier=loop status=exercised } }
    to[i] = value + 1;               // @store
  }
}
void apart(double *restrict to, const double *restrict from, int n) {
  for (int i = 0; i < n; i++) {
    double value = from[i];          // { dg-final { no static flow from=promised } }
    to[i] = value + 1;               // @promised
  }
}
int main(void) {
  scale(y, x, 64);
  scale(x + 1, x, 64);
  apart(y, x, 64);
  printf("%g\n", y[63]);
}
