// Only the functions named `apart…` keep the promise of `restrict` for `to`.
#include <stdlib.h>

int a[100], b[100], c[100];

static void set(int* flag) { *flag = 1; }

void in_place(int* to, const int* x, const int* y, int n) {
  for (int i = 0; i < n; i++) to[i] = x[i] + y[i];
}

int outside_the_loop(int* to, const int* from, int* flag, int n) {
  *flag = 1;
  for (int i = 0; i < n; i++) to[i] = from[i];
  return *flag;
}

void in_callees(int* to, const int* from, int* flag, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
  set(to + n);
  set(flag);
}

int by_name(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
  return a[3];
}

void unseen(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
  getloadavg(NULL, 0);
}

void apart_in_each_call(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

void apart_with_callee(int* to, const int* from, int n) {
  while (n-- > 0) *to++ = *from++;
  set(to - 1);
}

void meets_a_counter(int* to, const int* from, int* count, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
  for (int i = 0; i < n; i++) ++*count;
}

int main(void) {
  meets_a_counter(a, b, a + 3, 100);
  in_place(a, a, b, 100);
  outside_the_loop(a, b, a + 3, 100);
  in_callees(a, b, a + 50, 50);
  by_name(a, b, 100);
  unseen(a, b, 100);
  for (int step = 0; step < 4; step++) apart_in_each_call(step % 2 ? a : b, step % 2 ? b : a, 100);
  apart_with_callee(a, b, 100);
}
