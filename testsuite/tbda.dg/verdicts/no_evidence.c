// { dg-do run }
// What the run could not show is never called parallel.
#include <stdio.h>
#include <stdlib.h>
int a[100], index_of[100];
struct node { struct node *next; int value; } nodes[10];
int main(int argc, char **argv) {
  for (int i = 0; i < argc; i++)     // { dg-final { loop verdict=unknown } }
    a[index_of[i]] = a[i] + 1;
  if (argc > 5)
    for (int i = 0; i < 100; i++)    // { dg-final { loop verdict=not-run } }
      a[index_of[i]] = i;
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=sequential } }
    a[i] = rand() % 2;
  for (int i = 0; i < 3; i++)        // { dg-final { loop verdict=sequential } }
    printf("%d\n", i);
  for (int i = 0; i < 9; i++) nodes[i].next = &nodes[i + 1];
  for (struct node *n = nodes; n; n = n->next)  // { dg-final { loop verdict=sequential } }
    n->value = 1;
  for (int i = 0; i < 100; i++) index_of[i] = 99 - i;
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=parallel evidence=observed } }
    a[index_of[i]] = i;
  printf("%d %d\n", a[0], nodes[9].value);
}
