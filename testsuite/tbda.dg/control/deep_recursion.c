// Recursion adds no contexts, and two invocations of a loop are not two of its iterations.
// { dg-do run }
#include <stdio.h>
enum { depth = 20000 };
int marks[depth + 1], total;
static void descend(int level) {
  if (level == 0) return;
  for (int k = 0; k < 1; k++) {  // { dg-final { loop invocations=20000 iterations=20000; no carries any } }
    marks[level] = marks[level - 1] + 1;
    descend(level - 1);
    total += marks[level];
  }
}
int main(void) {
  descend(depth);
  printf("%d\n", total);
}
