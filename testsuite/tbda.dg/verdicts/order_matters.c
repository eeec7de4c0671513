// { dg-do run }
// Each loop looks harmless by its variable names, and the order of its iterations matters.
#include <stdio.h>
#include <stdlib.h>
int a[50], seen[50], *boxes[51];
static void blend(int *p, int *q) {
  for (int i = 0; i < 10; i++) {     // { dg-final { loop verdict=sequential } }
    *p += i;
    *q *= 2;
  }
}
int main(void) {
  for (int i = 0; i < 50; i++) a[i] = i * 7 % 50;
  for (int i = 0; i < 50; i++) {     // { dg-final { loop verdict!=parallel } }
    if (a[i] == 20) break;
    seen[i] = 1;
  }
  for (int i = 0; i < 51; i++) boxes[i] = calloc(1, sizeof(int));
  for (int i = 0; i < 50; i++) {     // { dg-final { loop verdict=sequential } }
    a[i] += *boxes[i + 1];
    free(boxes[i]);
  }
  for (int i = 0; i < 50; i++)       // { dg-final { loop verdict!=parallel } }
    seen[i] += lrand48() % 2;
  int x = 1;
  blend(&x, &x);
  printf("%d %d %d\n", a[9], seen[3], x);
}
