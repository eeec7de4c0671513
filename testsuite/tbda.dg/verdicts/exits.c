// An exit is a conflict if data decides it, wherever in the loop it stands.
// { dg-do run }
#include <stdio.h>
int a[64], b[64], limit = 10, cursor, flag;
struct list { int size; int *items; };
static int size_of(const struct list *list) { return list->size; }
static int is_set(int i) { return a[i] != 0; }
static int is_set_at_cursor(void) { return a[cursor] != 0; }
static void fill(struct list *list) {
  for (int i = 0; i < list->size; i++)     // { dg-final { loop verdict=parallel } }
    list->items[i] = i;
  for (int i = 0; i < size_of(list); i++)  // { dg-final { loop verdict=parallel } }
    list->items[i]++;
}
int main(void) {
  for (int i = 0; i < 10; i++) a[i] = i + 1;
  int i = 0;
  while (a[i] != 0) b[i++] = 1;                   // { dg-final { loop verdict=sequential } }
  for (i = 0; i < 64 && a[i]; i++) b[i] = 2;      // { dg-final { loop verdict=sequential } }
  for (int *p = a; *p; p++) b[p - a] = 3;         // { dg-final { loop verdict=sequential } }
  for (i = 0; is_set(i); i++) b[i] = 4;           // { dg-final { loop verdict=sequential } }
  for (cursor = 0; a[cursor]; cursor++) b[cursor] = 5;           // { dg-final { loop verdict=sequential } }
  for (cursor = 0; is_set_at_cursor(); cursor++) b[cursor] = 5;  // { dg-final { loop verdict=sequential } }
  for (i = 0; (flag = a[i], flag); i++) b[i] = 6;                // { dg-final { loop verdict=sequential } }
  i = 0;
  do {                                            // { dg-final { loop verdict=sequential } }
    flag = a[i++];
  } while (flag);
  for (i = 0; i < 64; i++)                        // { dg-final { loop verdict=sequential } }
    if (a[i] > 5) { if (i > 2) break; }
  for (i = 0; i < 64; i++)                        // { dg-final { loop verdict=sequential } }
    for (int j = 0; j < 4; j++)
      if (a[i + j] == 0) goto found;
found:
  for (i = 0; i < limit; i++)                     // { dg-final { loop verdict!=parallel } }
    if (i == 3) limit = 6;

  for (i = 0; i < 10; i++) {                      // { dg-final { loop verdict=parallel } }
    if (a[i] < 0) break;
    b[i] = 7;
  }
  // { dg-final { scan-report {Remove the jump out of the loop} --top 30 } }
  for (i = 0;; i++) {                             // { dg-final { loop verdict=parallel } }
    if (i >= 10) break;
    b[i] = 8;
  }
  i = 0;
  do b[i] = 9; while (++i < 10);                  // { dg-final { loop verdict=parallel } }
  for (cursor = 0; cursor < limit; cursor++)      // { dg-final { loop verdict=parallel; var cursor class=induction } }
    b[cursor] = 10;
  struct list list = {20, b};
  fill(&list);
  printf("%d\n", b[5]);
}
