/* Inner loops whose bounds are read from memory, and lists. inputs: 1 | 2 | 3 | 4 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, ROOM = 40 };

struct cells {
  int n, *count;
  double (*force)[3];
};

void scale_rows(int n, const int* first, double* value) {
  // expect: guarded.*tbda_apart
  for (int i = 0; i < n; i++)
    for (int k = first[i]; k < first[i + 1]; k++) value[k] = 2 * value[k] + i;
}

void push(struct cells* c) {
  // expect: guarded.*tbda_apart
  for (int i = 0; i < c->n; i++) {
    int count = c->count[i];
    assert(count >= 0);
    for (int k = ROOM * i; k < ROOM * i + count; k++)
      for (int m = 0; m < 3; m++) c->force[k][m] = 3 * c->force[k][m] + i;
  }
}

void fill_rows(int n, int m, double** row) {
  // expect: guarded.*tbda_apart
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++) row[i][k] = 2 * row[i][k] + i;
}

/* The check is what keeps the loop within `length`. */
void checked_first(int n, int known, const int* length, double* value) {
  // expect: declined.*element of value
  for (int i = 0; i < n; i++) {
    if (i >= known) exit(0);
    for (int k = 0; k < length[i]; k++) value[ROOM * i + k] = 2 * value[ROOM * i + k] + 1;
  }
}

/* The loop may set the very indices that a test would look at. */
void renumber(int n, int* to, const int* at, double* value) {
  for (int i = 0; i < n; i++) {
    to[i] = i / 2;
    double x = value[at[i]];
    for (int k = 0; k < 200; k++) x = x * 0.5 + i;
    value[at[i]] = x;
  }
}

static int gather(int i, const double* x, int* list) {
  int count = 0;
  for (int j = 0; j < ROOM; j++)
    if (x[i] + x[j] > 5) list[count++] = j;
  return count;
}

double x[N], y[N];

void from_list(void) {
  int list[ROOM];
  // expect: proved.*private.list
  for (int i = 0; i < N; i++) {
    int count = gather(i, x, list);
    for (int k = 0; k < count; k++) y[i] += list[k];
  }
}

void of_own_length(const int* length) {
  double t[ROOM + 9];
  // expect: (proved|guarded).*private.t
  for (int i = 0; i < N; i++) {
    int n = length[i];
    for (int k = 0; k < n; k++) t[k] = x[i] + k;
    for (int k = 0; k < n; k++) y[i] += t[n - 1 - k];
  }
}

void with_gaps(double limit) {
  double t[ROOM] = {0};
  // expect: declined.*element of t
  for (int i = 0; i < N; i++) {
    int count = 0;
    for (int j = 0; j < ROOM; j++) {
      if (x[i] + j < limit) t[count] = i;
      if (x[j] > 1) count++;
    }
    for (int k = 0; k < count; k++) y[i] += t[k];
  }
}

int main(int argc, char** argv) {
  const int mode = argc > 1 ? atoi(argv[1]) : 0;
  static int first[N + 1], count[N], at[N], other[N];
  double *value = calloc(N * ROOM + 9, sizeof *value), **row = malloc(N * sizeof *row);
  struct cells c = {mode == 3 ? 0 : N, count, calloc(N * ROOM + 9, sizeof *c.force)};
  for (int i = 0, seed = 1; i < N; i++) {
    seed = (seed * 13 + 7) % 101;
    first[i + 1] = mode == 1 && i % 50 == 9 ? 0 : first[i] + seed % ROOM;
    count[i] = mode == 2 ? ROOM + 5 : seed % ROOM;
    row[i] = mode == 4 && i > 0 ? row[i - 1] + 1 : calloc(N + ROOM, sizeof **row);
    x[i] = seed % 7;
    at[i] = i;
  }
  scale_rows(c.n, first, value);
  push(&c);
  fill_rows(c.n, ROOM, row);
  checked_first(N, N, count, value);
  renumber(N, mode == 1 ? at : other, at, value);
  from_list();
  of_own_length(count);
  with_gaps(mode == 0 ? 1000 : 20);
  double sum = 0;
  for (int i = 0; i < N * ROOM; i++)
    sum = sum * 0.999 + value[i] + c.force[i][1] + row[i / ROOM][i % ROOM] + y[i % N];
  printf("%.17g\n", sum);
}
