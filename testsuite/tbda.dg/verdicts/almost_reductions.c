// Updates whose order shows in the result.
// { dg-do run }
#include <stdbool.h>
#include <stdio.h>
int a[50], b[50], total, peak, seen, calls;
static int check(int v) { calls++; return v < 40; }
static int blend(int p, int q) { return p / 2 + q; }
int main(void) {
  for (int i = 0; i < 50; i++) a[i] = b[i] = i * 37 % 53 + 1;
  int best = 0, at = 0, low = 99, high = 0, first = 0, either = 0;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential; var best class=speculative } }
    if (a[i] > best) { best = a[i]; at = i; }
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential; var low class=speculative } }
    if (a[i] < low) low = a[i]; else if (a[i] > high) high = a[i];
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (i == 0 || a[i] > first) first = a[i];
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (a[i] > either) either = a[i]; else if (2 * b[i] > either) either = 2 * b[i];
  int other = 0, capped = 0, rounded = 0, reset = 0, before = 0, sum = 0, mixed = 0;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (a[i] > other) other = a[i] + 5;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (capped < 300) capped += a[i];
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    rounded += 0.5 * (a[i] - 25);
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (i == 20) reset = 0; else reset += a[i];
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=sequential } }
    before = sum;
    sum += a[i];
  }
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    mixed = blend(mixed, a[i]);
  signed char truncated = 0;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (9 * a[i] > truncated) truncated = 9 * a[i];
  bool saturated = false;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    saturated += a[i] % 3 - 1;
  int ok = 1;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    ok = ok && check(a[i]);
  unsigned doubled = 1;
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    doubled = doubled + doubled + a[i];

  // In memory, where the one access that spoils it lies in a single iteration.
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=sequential; var total class=speculative } }
    total += a[i];
    if (i == 49) { total += 1; seen = total; }
  }
  for (int i = 0; i < 50; i++) {  // { dg-final { loop verdict=sequential } }
    if (i == 0) total = 0;
    total += a[i];
  }
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    b[0] += b[i];
  for (int i = 0; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    if (a[i] > peak) { peak = a[i]; b[i] = 0; }
  for (int i = 1; i < 50; i++)    // { dg-final { loop verdict=sequential } }
    b[i] += b[i - 1];
  printf("%d %d %d %d %d %d %d %d %d\n", best, at, low, high, first, either, other, capped, rounded);
  printf("%d %d %d %d %d %d %u %d %d\n", reset, before, mixed, truncated, saturated, ok, doubled, seen, b[49]);
}
