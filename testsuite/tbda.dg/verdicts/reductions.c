// { dg-do run }
// { dg-options "-lm" }
#include <math.h>
#include <stdio.h>
double a[100], total;
int bins[8];
static void add(double value) { total += value; }
int main(void) {
  double sum = 0, low = 1e9, high = 0;
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=parallel evidence=proved; var a class=shared; var i class=induction } }
    a[i] = i * 37 % 101;
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=parallel; var sum class=reduction operator=+; var a class=read-only } }
    sum -= a[i];
  for (int i = 0; i < 100; i++) {    // { dg-final { loop verdict=parallel; var low class=reduction operator=min; var high class=reduction operator=max } }
    if (a[i] < low) low = a[i];
    high = fmax(high, a[i]);
  }
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=parallel; var bins class=reduction operator=+ } }
    bins[(int)a[i] % 8]++;
  for (int i = 0; i < 100; i++)      // { dg-final { loop verdict=parallel; var total class=reduction operator=+ } }
    add(a[i]);
  printf("%g %g %g %d %g\n", sum, low, high, bins[3], total);
}
