// Vectors reach below the carrying loop, and may be negative there.
// { dg-do run }
#include <stdio.h>
double a[10][12];
int main(void) {
  for (int i = 1; i < 10; i++)  // @rows { dg-final { loop iterations=9 } }
    for (int j = 1; j < 11; j++) {  // @columns { dg-final { loop iterations=90 invocations=9 } }
      double above = a[i - 1][j + 1];  // { dg-final { flow a from=store carrier=rows distances=1,-1 count=72 } }
      double left = a[i][j - 1];  // { dg-final { flow a from=store carrier=columns distances=0,1 count=81 } }
      a[i][j] = above + left + 1;  // @store
    }
  printf("%g\n", a[9][10]);
}
