// A later read must not hide an earlier one: each of the three carriers has its anti edge.
// { dg-do run }
#include <stdio.h>
int x = 1, out[4][6];
int main(void) {
  for (int i = 0; i < 4; i++)  // @outer
    for (int j = 0; j < 6; j++) {  // @inner
      out[i][j] = x;  // @read
      if (i == 3 && j == 5)
        x = 2;  // { dg-final { anti x from=read carrier=none distances=0,0; anti x from=read carrier=inner distances=0,1; anti x from=read carrier=outer distances=1,0 } }
    }
  printf("%d %d\n", x, out[3][5]);
}
