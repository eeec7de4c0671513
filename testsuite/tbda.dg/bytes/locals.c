// A local's history ends with its life, though the next one takes the same bytes.
// { dg-do run }
#include <alloca.h>
#include <stdio.h>
int results[6];
__attribute__((noinline)) static int fill(int *cells, int count) {
  cells[count - 1] = count;
  return cells[count - 1];
}
__attribute__((noinline)) static int in_frame(int i) {
  int cells[4];
  return fill(cells, 4) + fill(alloca(4 * i + 4), i + 1);
}
int main(void) {
  for (int i = 0; i < 6; i++)  // { dg-final { no carries any } }
    results[i] = in_frame(i);
  for (int i = 0; i < 6; i++) {  // { dg-final { no carries any } }
    int fixed[3], variable[i % 2 + 1];
    results[i] += fill(fixed, 3) + fill(variable, i % 2 + 1);
  }
  int outside[3];
  for (int i = 0; i < 6; i++)  // { dg-final { carries output cells; no carries flow } }
    results[i] += fill(outside, 3);
  printf("%d\n", results[5]);
}
