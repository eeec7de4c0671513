// The headline: the compiler must assume that the pointers overlap, and they never do.
// { dg-do run }
#include <stdio.h>
double x[64], y[64];
void scale(double *to, const double *from, int n) {
  for (int i = 0; i < n; i++) {  // @loop { dg-final { region model=scop } }
    double value = from[i];  // { dg-final { static flow from=store carrier=loop status=never-exercised reason=may-alias } }
    to[i] = 2 * value + 1;  // @store
  }
}
int main(void) {
  scale(y, x, 64);
  printf("%g\n", y[63]);
}
