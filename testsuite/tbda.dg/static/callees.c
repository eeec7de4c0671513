// The edges of a loop reach into the functions that it calls.
// { dg-do run }
#include <stdio.h>
double a[100], b[100], grid[20][8];
int wanted[100], place[100], calls;

void advance(int i) {
  a[i] = a[i - 1] + 1;  // { dg-final { static flow from=here carrier=chain status=exercised predicted_count=98 count_check=holds } }
}
void fill(double *row, int n) {
  for (int k = 0; k < n; k++)
    row[k] = k;  // @fill { dg-final { no static output from=here carrier=rows } }
}
void shift(double *v, int i, int by) {
  v[i + by] = v[i];  // { dg-final { static flow from=here carrier=far status=never-exercised reason=parameters } }
}
void maybe(int i) {
  if (wanted[i])
    b[i] = b[i - 1] + 1;  // { dg-final { static flow from=here carrier=guarded status=never-exercised reason=guard reason_check=holds } }
}
void scatter(int i) {
  b[place[i]] = i;  // { dg-final { static output from=here carrier=indirect status=never-exercised reason=non-affine } }
}
void assign(double *to, const double *from) {
  *to = *from;  // { dg-final { static flow from=here carrier=pointers status=never-exercised reason=may-alias } }
}
double scratch(int i) {
  double local[4];
  for (int k = 0; k < 4; k++)
    local[k] = i + k;  // { dg-final { no static output from=here carrier=summing } }
  calls++;             // { dg-final { static flow calls from=here carrier=summing status=exercised count=9 } }
  return local[i % 4];
}
void cold(int i) {
  a[i + 1] = a[i];  // { dg-final { static flow from=here carrier=unused status=never-exercised reason=not-run } }
}

void shift_all(int n, int by) {
  for (int i = 0; i < n; i++)  // @far { dg-final { region model=scop } }
    shift(a, i, by);
}
void copy_all(double *to, const double *from, int n) {
  for (int i = 0; i < n; i++)  // @pointers { dg-final { region model=scop } }
    assign(to + i, from + i);
}
void never(void) {
  for (int i = 0; i < 50; i++)  // @unused { dg-final { region model=scop } }
    cold(i);
}

int main(void) {
  for (int i = 0; i < 100; i++) {
    wanted[i] = i % 2 == 0;
    place[i] = 99 - i;
  }
  for (int i = 1; i < 100; i++)  // @chain { dg-final { region model=scop } }
    advance(i);
  for (int i = 0; i < 20; i++) {  // @rows { dg-final { region model=scop } }
    fill(grid[i], 8);
    b[i] = grid[i][3];  // { dg-final { static flow grid from=fill carrier=none status=exercised predicted_count=20 } }
  }
  for (int i = 1; i < 100; i++)  // @guarded { dg-final { region model=approximate } }
    maybe(i);
  for (int i = 0; i < 100; i++)  // @indirect { dg-final { region model=approximate } }
    scatter(i);
  double sum = 0;
  for (int i = 0; i < 10; i++)  // @summing { dg-final { region model=scop } }
    sum += scratch(i);          // { dg-final { static flow sum from=here carrier=summing status=exercised count=9 } }
  shift_all(10, 50);
  copy_all(b, a, 100);
  printf("%g %g\n", sum, b[98]);
}
// { dg-final { scan-compare {flow a +8 via 57 -> 8 via 57 +56 .* 98 pairs} --all } }
