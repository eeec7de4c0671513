// A loop with no model is said to have none.
// { dg-do run }
#include <stdio.h>
struct node { struct node *next; int value; } nodes[10];
int main(void) {
  for (int i = 0; i < 9; i++)
    nodes[i].next = &nodes[i + 1];
  for (struct node *n = nodes; n; n = n->next)  // { dg-final { region model=none } }
    printf("%d\n", n->value);
}
