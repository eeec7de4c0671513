// Each loop was parallel in this run, and another input would make it sequential.
// { dg-do run }
#include <stdio.h>
int a[600], b[600], at[100], total;

void overlap(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];         // { dg-final { loop verdict=parallel evidence=observed } }
}
void shift(int n, int k) {
  for (int i = 0; i < n; i++) a[i + k] = a[i];         // { dg-final { loop verdict=parallel evidence=observed } }
}
void scatter(int n) {
  for (int i = 0; i < n; i++) a[at[i]] = i;            // { dg-final { loop verdict=parallel evidence=observed } }
}
void short_rows(int n, int m, int width) {
  for (int i = 0; i < n; i++)                          // { dg-final { loop verdict=parallel evidence=observed } }
    for (int j = 0; j < m; j++) a[i * width + j] = j;
}
void stride(int n, int step) {
  for (int i = 0; i < n; i++) a[i * step] = i;         // { dg-final { loop verdict=parallel evidence=observed } }
}
void wraps(int n) {
  for (int i = 0; i < n; i++) a[(unsigned char)i] = i; // { dg-final { loop verdict=parallel evidence=observed } }
}
void search(int n) {
  for (int i = 0; i < n; i++) {                        // { dg-final { loop verdict=parallel evidence=observed } }
    if (b[i] < 0) break;
    a[i] = 1;
  }
}
void keeps_last(int n) {
  int last = 0;
  for (int i = 0; i < n; i++) {                        // { dg-final { loop verdict=parallel evidence=observed } }
    if (b[i] >= 0) last = b[i];
    a[i] = last;
  }
}
void peeks(int n) {
  for (int i = 0; i < n; i++) {                        // { dg-final { loop verdict=parallel evidence=observed } }
    total += b[i];
    if (b[i] < 0) a[i] = total;
  }
}
void reports(int n) {
  for (int i = 0; i < n; i++)                          // { dg-final { loop verdict=parallel evidence=observed } }
    if (b[i] < 0) printf("%d\n", i);
}
int main(void) {
  for (int i = 0; i < 100; i++) at[i] = 99 - i;
  overlap(a, b, 100);
  shift(100, 100);
  scatter(100);
  short_rows(10, 10, 10);
  stride(100, 2);
  wraps(100);
  search(100);
  keeps_last(100);
  peeks(100);
  reports(100);
}
