// A subscript that is data: a permutation never collides, the other index array does.
// { dg-do run }
#include <stdio.h>
int a[101], b[101], spread[101], folded[101];
int main(void) {
  for (int i = 0; i < 101; i++) {
    spread[i] = i * 37 % 101;
    folded[i] = i % 50;
  }
  for (int i = 0; i < 101; i++)      // @apart { dg-final { region model=approximate } }
    a[spread[i]] = i;                // { dg-final { static output from=here carrier=apart status=never-exercised reason=non-affine } }
  for (int i = 0; i < 101; i++)      // @collides
    b[folded[i]] = i;                // { dg-final { static output from=here carrier=collides status=exercised } }
  printf("%d %d\n", a[5], b[5]);
}
