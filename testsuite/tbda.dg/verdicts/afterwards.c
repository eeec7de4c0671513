// What is read after a loop decides which copies it may have.
// { dg-do run }
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int a[40], out[40], ring[4], whole[4], mixed[2], flag;
long unseen_ring[4], unseen_whole[4];
static void put(int *p, int v) { *p = v; }
int main(void) {
  for (int i = 0; i < 40; i++) a[i] = i * 7 % 40;
  int where = -1, lucky = -1, old = 5, i;
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=parallel; var where class=conditional-lastprivate; var lucky class=conditional-lastprivate; var flag class=conditional-lastprivate } }
    if (a[i] < 3) where = i;
    if (i % 3 == 0) lucky = i;
    if (a[i] < 9) flag = i;
  }
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict!=parallel; var old class=speculative } }
    if (i >= 20) old = i;
    out[i] = old;
  }
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=sequential; var ring class=speculative } }
    ring[i % 4] = a[i];
    out[i] += ring[i % 4];
  }
  printf("%d\n", ring[1]);
  for (int i = 0; i < 40; i++)    // { dg-final { loop verdict=sequential } }
    put(&ring[i % 4], i);
  for (int i = 0; i < 40; i++)    // { dg-final { loop verdict=parallel; var whole class=lastprivate } }
    for (int j = 0; j < 4; j++) whole[j] = a[i] + j;
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=sequential } }
    mixed[0] = a[i];
    if (i == 3) mixed[1] = 7;
    out[i] += mixed[0];
  }
  int scratch = 3, *p = &scratch;
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=sequential } }
    if (i == 0) out[0] = *p;
    *p = i;
    out[i] += *p;
  }
  for (i = 0; i < 40; i++) {      // { dg-final { loop verdict=parallel; var local class=private local=true } }
    int local[2] = {i, a[i]};
    out[i] += local[i % 2];
  }
  // { dg-final { scan-report {parallel for lastprivate\(i\)$} --top 20 } }
  int *boxes[41];
  for (int i = 0; i < 41; i++) boxes[i] = malloc(sizeof(int));
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=sequential } }
    *boxes[i + 1] = i;
    free(boxes[i]);
  }

  // Only code that the run does not see reads these.
  for (int i = 0; i < 40; i++)    // { dg-final { loop verdict=sequential } }
    unseen_ring[i % 4] = i;
  for (int i = 0; i < 40; i++)    // { dg-final { loop verdict=parallel; var unseen_whole class=lastprivate } }
    for (int j = 0; j < 4; j++) unseen_whole[j] = i + j;
  printf("%d\n", strverscmp((char *)unseen_ring, (char *)unseen_whole) == 0);
  printf("%d %d %d %d %d %d %d %d\n", where, lucky, flag, ring[1], whole[2], mixed[1], out[0], i);
}
