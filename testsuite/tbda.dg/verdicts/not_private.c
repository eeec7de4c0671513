// { dg-do run }
// Written before it is read in most iterations only; and an anti dependence that no clause removes.
#include <stdio.h>
int a[101], b[100];
int main(void) {
  int t = 0;
  for (int i = 0; i < 100; i++) {    // { dg-final { loop verdict=sequential; var t class=speculative } }
    if (i % 2 == 0) t = i;
    b[i] = t;
  }
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=sequential } }
    a[i] = a[i + 1] + b[i];
  printf("%d %d\n", a[0], a[99]);
}
