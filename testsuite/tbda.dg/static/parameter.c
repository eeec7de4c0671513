// The relation is empty for the values that the parameters took (it needs 0 < k < n).
// { dg-do run }
#include <stdio.h>
int a[200];
void shift(int n, int k) {
  for (int i = 0; i < n; i++)        // @loop { dg-final { region model=scop } }
    a[i + k] = a[i] + 1;             // { dg-final { static flow from=here carrier=loop status=never-exercised reason=parameters } }
}
int main(void) {
  shift(50, 50);
  shift(20, 100);
  printf("%d\n", a[99]);
}
