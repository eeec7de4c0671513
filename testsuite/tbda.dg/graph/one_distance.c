// Distances count iterations, whatever the loop's start, step or direction.
// { dg-do run }
#include <stdio.h>
int a[100], b[100], c[100];
int main(void) {
  for (int i = 3; i < 100; i++)  // @up { dg-final { loop iterations=97 invocations=1; no carries anti; no carries output } }
    a[i] = a[i - 3] + 1;  // { dg-final { flow a from=here carrier=up distances=3 count=94 } }
  for (int i = 93; i >= 0; i -= 3)  // @down { dg-final { loop iterations=32 } }
    b[i] = b[i + 6] + 1;  // { dg-final { flow b from=here carrier=down distances=2 count=30 } }
  for (int i = 0; i < 99; i++)  // @ahead { dg-final { no carries flow } }
    c[i] = c[i + 1] + a[i];  // { dg-final { anti c from=here carrier=ahead distances=1 count=98 } }
  printf("%d %d %d\n", a[99], b[0], c[50]);
}
