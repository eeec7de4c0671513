/* What a callee hides from its loop. inputs: 1 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 9000 };
double x[N], y[N], table[N][16];
int flags[N], *flag[N];
static __thread const char* phase = "none";

static double larger(double a, double b) { return a > b ? a : b; }
static int still(int ok, const int* next) { return ok && *next > 0; }
static void fail(void) { puts(phase), exit(3); }

static void add_row(double* sum, const double* row) {
  sum = __builtin_assume_aligned(sum, 64);
  for (int k = 0; k < 16; k++) sum[k] += row[k];
}

void add_rows(double* sum) {
  // expect: (declined|guarded.*parallel for if)
  for (int i = 0; i < N; i++) add_row(sum, table[i]);
}

/* Its array belongs to a loop that its caller has none like. */
static double deep(int i) {
  double total = 0;
  for (int a = 0; a < 1; a++) total += a;
  for (int a = 0; a < 1; a++) total += a;
  for (int a = 0; a < 2; a++) {
    double own[2] = {a, i};
    total += own[a];
  }
  return total;
}

void shallow(void) {
  // expect: proved
  for (int i = 0; i < N; i++) y[i] = deep(i);
}

int main(int argc, char** argv) {
  FILE* log = tmpfile();
  double most = 0;
  int ok = 1;
  for (int i = 0; i < N; i++)
    x[i] = N - i, flags[i] = 1, flag[i] = argc > 1 && i > 5 ? 0 : flags + i;
  if (argc > 1) x[N - 10] = NAN, flags[5] = 0;
  // expect: declined.*no NaN
  for (int i = 0; i < N; i++) most = larger(most, x[i]);
  // expect: declined.*can be evaluated in every iteration
  for (int i = 0; i < N; i++) ok = still(ok, flag[i]);
  shallow();
  add_rows(aligned_alloc(64, 128));
  phase = "roots";
  // expect: declined.*before it ends the program
  for (int i = 0; i < N; i++) {
    if (y[i] < 0) fail();
    y[i] = sqrt(y[i]) + sqrt(y[i] + 1);
  }
  // expect: declined.*calls fclose before it ends
  for (int i = 0; i < N; i++) {
    if (y[i] < 0) fclose(log), exit(3);
    y[i] = sqrt(y[i]) + sqrt(y[i] + 1);
  }
  printf("%g %d %g\n", most, ok, y[77]);
}
