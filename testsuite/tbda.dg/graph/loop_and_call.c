// One end in a loop nest, the other in a function that the loop calls.
// { dg-do run }
#include <stdio.h>
int a[50], b[50];
static int before(int i) {
  return a[i - 2];  // { dg-final { flow a from=store carrier=loop distances=2 count=46 } }
}
int main(void) {
  for (int i = 2; i < 50; i++) {  // @loop
    b[i] = before(i);
    a[i] = b[i] + 1;  // @store
  }
  printf("%d\n", a[49]);
}
