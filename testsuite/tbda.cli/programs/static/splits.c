// Loops with a recurrence. Only those of the functions named `free…` are worth splitting.
#include <time.h>

enum { n = 100 };
double x[n], y[n], z[n], w[n], started[n];
int rare[n], to[n];

void free_statement(void) {
  for (int i = 1; i < n; i++) {
    x[i] = x[i - 1] + 1;
    y[i] = x[i] * z[i];
  }
}

void free_by_restrict(double* restrict p, double* restrict q, int size) {
  for (int i = 1; i < size; i++) {
    p[i] = p[i - 1] + 1;
    q[i] = q[i] * 2;
  }
}

void never_fired(void) {
  for (int i = 1; i < n; i++) {
    x[i] = y[i - 1];
    if (rare[i]) x[i] = 0;
    y[i] = x[i];
  }
}

void closes_a_cycle_on_other_input(void) {
  for (int i = 1; i < n; i++) {
    x[i] = x[i - 1] + y[to[i]];
    y[i] = x[i] * z[i];
  }
}

void may_alias(double* p, double* q, int size) {
  for (int i = 1; i < size; i++) {
    p[i] = p[i - 1] + 1;
    q[i] = q[i] * 2;
  }
}

void timed(void) {
  for (int i = 1; i < n; i++) {
    started[i] = clock();
    y[i] = z[i] * w[i];
  }
}

void trifle(void) {
  for (int i = 1; i < n; i++) {
    w[i] = 0;
    for (int j = 0; j < n; j++) x[j] = x[j] * 0.5 + z[j];
  }
}

int main(void) {
  free_statement();
  free_by_restrict(x, y, n);
  never_fired();
  closes_a_cycle_on_other_input();
  may_alias(x, y, n);
  timed();
  trifle();
}
