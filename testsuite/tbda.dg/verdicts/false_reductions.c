// { dg-do run }
// Each looks like a reduction and is none.
#include <stdio.h>
unsigned a[100], prefix[100], packed[100], shared_total;
static unsigned peek(void) { return shared_total; }
int main(void) {
  unsigned sum = 0, hash = 1, flip = 0, n = 0;
  for (int i = 0; i < 100; i++) a[i] = i * 37 % 101;
  for (int i = 0; i < 100; i++) {    // { dg-final { loop verdict=sequential; var sum class=speculative } }
    sum += a[i];
    prefix[i] = sum;
  }
  for (int i = 0; i < 100; i++) {    // { dg-final { loop verdict=sequential } }
    hash *= 31;
    hash += a[i];
  }
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=sequential } }
    flip = a[i] - flip;
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=sequential } }
    if (a[i] % 2) packed[n++] = a[i];
  for (int i = 0; i < 100; i++) {    // { dg-final { loop verdict=sequential } }
    shared_total += a[i];
    prefix[i] = peek();
  }
  printf("%u %u %u %u %u\n", sum, hash, flip, packed[3], prefix[99]);
}
