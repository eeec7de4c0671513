// { dg-do run }
#include <stdio.h>
int a[40], b[80], work[8], seeded[8];
int main(void) {
  int t, last = 0, j, k = 0;
  for (int i = 0; i < 40; i++) {     // { dg-final { loop verdict=parallel; var t class=private; var last class=lastprivate } }
    t = i * i;
    last = t + 1;
    a[i] = t + last;
  }
  for (int i = 0; i < 40; i++) {     // { dg-final { loop verdict=parallel; var work class=private; var j class=private } }
    for (j = 0; j < 8; j++) work[j] = a[i] + j;
    a[i] = work[i % 8];
  }
  seeded[0] = 7;
  for (int i = 0; i < 40; i++) {     // { dg-final { loop verdict=parallel; var seeded class=firstprivate } }
    seeded[1] = i;
    a[i] += seeded[0] * seeded[1];
  }
  for (int i = 0; i < 40; i++) {     // { dg-final { loop verdict=parallel; var k class=induction } }
    b[k] = a[i];
    k += 2;
  }
  printf("%d %d\n", last, b[78]);
}
