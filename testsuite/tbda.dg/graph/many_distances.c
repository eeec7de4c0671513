// One edge with several distance vectors.
// { dg-do run }
#include <stdio.h>
int a[100], back[100];
int main(void) {
  for (int i = 0; i < 100; i++)  // { dg-final { no carries any } }
    back[i] = i % 2 ? 1 : 4;
  for (int i = 4; i < 100; i++)  // @loop
    a[i] = a[i - back[i]] + 1;  // { dg-final { flow a from=here carrier=loop distances=1|4 count=94 } }
  printf("%d\n", a[99]);
}
