// Each operator, in the ways that people write it, in registers and in memory.
// { dg-do run }
// { dg-options "-lm" }
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int a[50], peak, floors[4];
double x[50], widest;
struct stats { long sum; int top; };
static int larger(int p, int q) { if (p > q) return p; return q; }
static void note(struct stats *s, int v) { s->sum += v; if (v > s->top) s->top = v; }
static void gather(struct stats *s) {
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=parallel; var s class=reduction fits_clause=false } }
    s->sum += a[i];
    s->top = MAX(s->top, a[i]);
  }
}
int main(void) {
  for (int i = 0; i < 50; i++) x[i] = a[i] = i * 37 % 53 + 1;
  unsigned product = 1, all_bits = ~0u, any_bits = 0, parity = 0;
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=parallel; var product operator=*; var all_bits operator=&; var any_bits operator=|; var parity operator=^ } }
    product *= a[i];
    all_bits &= a[i];
    any_bits = a[i] | any_bits;
    parity ^= a[i];
  }
  int all = 1, any = 0, late = 1;
  bool found = false, fine = true;
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=parallel; var all operator=&&; var any operator=||; var late operator=&&; var found operator=|; var fine operator=&& } }
    all = all && a[i] > 0;
    any = any || a[i] > 99;
    late = a[i] < 99 && late;
    found |= a[i] == 7;
    fine = fine && a[i] != 0;
  }
  short narrow = 0;
  float single = 0;
  double dot = 0, quotient = 1, twice = 0;
  int odd = 0;
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=parallel; var narrow operator=+; var single operator=+; var dot operator=+; var quotient operator=*; var twice operator=+; var odd operator=+ } }
    narrow += a[i];
    single += x[i];
    dot = fma(x[i], x[i], dot);
    quotient /= x[i];
    twice = twice + x[i] - 1;
    if (a[i] % 2) odd++; else twice += 2;
  }
  double high = 0, low = 99, size = 0;
  int most = 0, even = 0;
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=parallel; var high operator=max; var low operator=min; var size operator=max; var most operator=max; var even operator=max } }
    high = MAX(high, x[i]);
    low = x[i] >= low ? low : x[i];
    if (fabs(x[i] - 9) > size) size = fabs(x[i] - 9);
    most = larger(most, a[i]);
    if (a[i] > even && a[i] % 2 == 0) even = a[i];
  }
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=parallel; var peak operator=max; var widest operator=max; var floors operator=min } }
    if (a[i] > peak) peak = a[i];
    widest = MAX(widest, x[i]);
    if (-a[i] < floors[i % 4]) floors[i % 4] = -a[i];
  }
  long total = 0;
  for (int i = 0; i < 5; i++)     // { dg-final { loop verdict=parallel; var total operator=+ } }
    for (int j = 0; j < 10; j++)  // { dg-final { loop verdict=parallel; var total operator=+ } }
      total += a[10 * i + j];
  for (int i = 0; i < 5; i++) {   // { dg-final { loop verdict=parallel; var row class=private; var x class=shared } }
    double row = x[i];
    for (int j = 0; j < 10; j++)  // { dg-final { loop verdict=parallel; var row operator=+ } }
      row += a[j];
    x[i] = row;
  }
  struct stats stats = {0, 0};
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=parallel; var s class=reduction callee=note } }
    note(&stats, a[i]);
  gather(&stats);
  printf("%u %u %u %u %d %d %d %d %d\n", product, all_bits, any_bits, parity, all, any, late, found, fine);
  printf("%d %g %g %g %g %d %g %g %g %d %d\n", narrow, single, dot, quotient, twice, odd, high, low, size, most, even);
  printf("%d %g %d %ld %ld\n", peak, widest, floors[1], total, stats.sum);
}
