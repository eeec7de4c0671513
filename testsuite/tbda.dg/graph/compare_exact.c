// An exact relation that ran, and a pair that isl proves independent.
// { dg-do run }
#include <stdio.h>
int a[100], b[200];
int main(void) {
  for (int i = 1; i < 100; i++)  // @chain { dg-final { region model=scop } }
    a[i] = a[i - 1] + 1;  // { dg-final { static flow from=here carrier=chain status=exercised; no static anti from=here } }
  for (int i = 0; i < 100; i++)  // { dg-final { region model=scop } }
    b[2 * i] = b[2 * i + 1] + 1;  // { dg-final { no static flow from=here; no static anti from=here; no static output from=here } }
  printf("%d %d\n", a[99], b[198]);
}
