// Sorting and searching are seen whole if the comparison is instrumented.
// { dg-do run }
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int rows[8][8], found[8], last;
char words[8][2][4];
static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int remembering(const void *a, const void *b) { return last = ascending(a, b) + (last > 99); }
int main(void) {
  for (int i = 0; i < 8; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    for (int k = 0; k < 8; k++) rows[i][k] = (k * 5 + i) % 8;
    qsort(rows[i], i, sizeof(int), ascending);
  }
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=parallel; no carries any } }
    found[i] = bsearch(&rows[i][0], rows[7], i, sizeof(int), ascending) != NULL;
  for (int i = 0; i < 7; i++)  // { dg-final { loop verdict=sequential; carries flow rows } }
    qsort(rows[i], 9, sizeof(int), ascending);
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=sequential; carries flow last } }
    qsort(rows[i], 8, sizeof(int), remembering);
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=unknown } }
    qsort(words[i], 2, 4, (int (*)(const void *, const void *))strcmp);
  printf("%d %d\n", rows[7][7], found[7]);
}
