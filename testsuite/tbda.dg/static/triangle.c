// Bounds that depend on an outer index, an affine condition, and a region that never runs.
// { dg-do run }
#include <stdio.h>
double l[16][16], x[16];
void solve(int n) {
  for (int i = 0; i < n; i++) {      // @rows { dg-final { region model=scop } }
    for (int j = 0; j < i; j++) {    // @columns
      double known = x[j];           // { dg-final { static flow from=finish carrier=rows status=exercised; no static flow from=update carrier=columns } }
      x[i] -= l[i][j] * known;       // @update
    }
    x[i] = x[i] / 2 + 1;             // @finish
  }
}
void halves(int n) {
  for (int i = 0; i < n; i++)        // { dg-final { region model=scop } }
    if (i >= 8 && i < 16)
      x[i] = x[i - 8];               // { dg-final { no static flow from=here } }
}
void unused(int n) {
  for (int i = 1; i < n; i++)        // @idle
    x[i] = x[i - 1];                 // { dg-final { static flow from=here carrier=idle status=never-exercised reason=not-run } }
}
int main(void) {
  solve(16);
  halves(16);
  printf("%g\n", x[15]);
}
