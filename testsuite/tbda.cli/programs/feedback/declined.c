#include <stdio.h>

int a[200], b[200], places[200];

__attribute__((noipa)) void chain(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}

__attribute__((noipa)) void scatter(int* to, const int* at, int n) {
  for (int i = 0; i < n; i++) to[at[i]] += i;
}

__attribute__((noipa)) void unused(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = 2 * from[i];
}

__attribute__((noipa)) void brief(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = 3 * from[i];
}

int main(void) {
  for (int i = 0; i < 200; i++) places[i] = i * 7 % 200;
  chain(a + 1, a, 199);
  scatter(b, places, 200);
  brief(b, a, 3);
  printf("%d %d\n", a[199], b[2]);
}
