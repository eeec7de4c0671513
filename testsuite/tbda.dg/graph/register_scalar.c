// A scalar that never lives in memory carries a dependence all the same.
// { dg-do run }
#include <stdio.h>
int a[100], b[100];
int main(void) {
  int previous = 0;
  for (int i = 0; i < 100; i++) {  // @loop { dg-final { no carries any i } }
    b[i] = previous;  // { dg-final { flow previous from=keep carrier=loop distances=1 count=99 } }
    previous = a[i] + i;  // @keep
  }
  printf("%d\n", b[99]);
}
