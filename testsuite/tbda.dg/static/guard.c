// A condition on data keeps the two ends apart: only even elements are written, only odd ones read.
// { dg-do run }
#include <stdio.h>
int a[100], wanted[100];
int main(void) {
  for (int i = 0; i < 100; i++)
    wanted[i] = i % 2 == 0;
  for (int i = 1; i < 100; i++)      // @loop { dg-final { region model=approximate } }
    if (wanted[i])
      a[i] = a[i - 1] + 1;           // { dg-final { static flow from=here carrier=loop status=never-exercised reason=guard } }
  printf("%d\n", a[98]);
}
