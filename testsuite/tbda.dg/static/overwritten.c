// Like is compared with like: a write that is always overwritten first is no missed may-edge.
// { dg-do run }
#include <stdio.h>
int t[30], out[10][30];
int main(void) {
  for (int step = 0; step < 10; step++) {  // @steps { dg-final { region model=scop } }
    for (int i = 0; i < 30; i++)
      t[i] = step + i;               // @fill
    for (int i = 0; i < 30; i++)
      out[step][i] = t[i];           // { dg-final { static flow from=fill carrier=none status=exercised; no static flow from=fill carrier=steps } }
  }
  printf("%d\n", out[9][29]);
}
