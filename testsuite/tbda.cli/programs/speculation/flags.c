// Prints the floating-point flags that each loop leaves, and its result, in every rounding mode.
#include <fenv.h>
#include <float.h>
#include <stdio.h>

enum { n = 400 };
double x[n], y[n];
long double wide[n];

static void start(double value) {
  for (int i = 0; i < n; i++) wide[i] = x[i] = y[i] = value;
  feclearexcept(FE_ALL_EXCEPT);
}

static void show(double result) {
  const int flags = fetestexcept(FE_ALL_EXCEPT);
  printf("%x %a\n", flags, result);
}

__attribute__((noipa)) static void divide(void) {
#pragma tbda speculate
  for (int i = 0; i < n; i++) y[i] = 1 / x[i];
}

__attribute__((noipa)) static void square(void) {
#pragma tbda speculate
  for (int i = 0; i < n; i++) wide[i] *= wide[i];
}

// A chunk that runs ahead divides by zero.
__attribute__((noipa)) static void pass_on(void) {
#pragma tbda speculate
  for (int i = 1; i < n; i++) x[i] = 1 / x[i - 1];
}

__attribute__((noipa)) static double add(void) {
  double sum = 0;
#pragma tbda speculate
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

int main(void) {
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (int mode = 0; mode < 4; mode++) {
    fesetround(modes[mode]);
    for (int at = 200; at < 216; at++) {
      start(2);
      x[at] = 0;
      divide();
      show(y[at]);
      start(2);
      wide[at] = LDBL_MAX;
      square();
      show(0);
    }
    start(3);
    divide();
    show(y[n / 2]);
    start(0);
    x[0] = 1;
    feraiseexcept(FE_UNDERFLOW);
    pass_on();
    show(x[n - 1]);
    start(DBL_MAX / 256);
    show(add());
  }
}
