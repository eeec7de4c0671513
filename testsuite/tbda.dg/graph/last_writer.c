// A read depends on the last write alone.
// { dg-do run }
#include <stdio.h>
int a[40], b[40];
int main(void) {
  for (int i = 0; i < 40; i++)
    a[i] = 1;  // @first
  for (int i = 0; i < 40; i += 2)
    a[i] = 2;  // @second { dg-final { output a from=first carrier=none count=20 } }
  for (int i = 0; i < 40; i += 2)
    b[i] = a[i];  // { dg-final { flow a from=second carrier=none count=20; no flow a from=first } }
  printf("%d\n", b[38]);
}
