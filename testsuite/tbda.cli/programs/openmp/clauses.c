// Each directive's line, or that of its loop, says what `tbda check` must find: the status, and for
// a wrong one the kind of its witness and a part of the remedy.
#include <omp.h>
#include <stdio.h>

enum { n = 200 };
static int a[n + 8], b[n], bins[10], grid[20][20];
static char letters[n];

static void scale(int *value) { *value *= 2; }
static int doubled(int value) {
  static int scratch;
  scratch = value;
  return 2 * scratch;
}

static void dependences(void) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = i;  // check: proved
#pragma omp parallel for
  for (int i = 0; i < n; i++) letters[i] = (char)a[a[i]];  // check: proved
#pragma omp parallel for
  for (int i = 0; i < n / 2; i++) a[i + n / 4] = a[i] + 1;  // check: wrong iterations No clause
#pragma omp parallel for
  for (int i = 0; i < n; i++) b[i == 3 ? 2 : i] = i;  // check: wrong iterations
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 20; i++)  // check: wrong iterations collapse fewer
    for (int k = 1; k < 20; k++) grid[i][k] += grid[i][k - 1];
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 20; i++)  // check: observed
    for (int k = 0; k < 20; k++) grid[i][k] = i;
#pragma omp parallel for schedule(static, 2)
  for (int i = 0; i < n; i++) b[i / 2] = i;  // check: observed
#pragma omp parallel for
  for (int i = 0; i < n; i++) b[i] = doubled(i);  // check: wrong iterations automatic variable
#pragma omp target teams distribute parallel for
  for (int i = 1; i < n; i++) b[i] = b[i - 1];  // check: wrong iterations
}

static int copies(int start) {
  int t, j, sum = 0, last = 0, base = 7, kept = 0, next = 0, row[4];
#pragma omp parallel for
  for (int i = 0; i < n; i++) { t = a[i]; b[i] = t * t; }  // check: wrong iterations private\(t\)
#pragma omp parallel for
  for (int i = 0; i < 20; i++)  // check: wrong iterations private\(j\)
    for (j = 0; j < 20; j++) grid[i][j] = i + j;
#pragma omp parallel for
  for (int i = 0; i < n; i++) sum += a[i];  // check: wrong iterations reduction\(\+:sum\)
#pragma omp parallel for private(t) reduction(+ : sum)
  for (int i = 0; i < n; i++) { t = a[i]; sum += t; }  // check: proved
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum = a[i] > sum ? a[i] : sum;  // check: wrong wrong-operator max:sum
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) b[i] = sum += a[i];  // check: not-checked
#pragma omp parallel for reduction(+ : bins[2:5])
  for (int i = 0; i < n; i++) bins[2 + i % 5]++;  // check: observed
#pragma omp parallel for private(base)
  for (int i = 0; i < n; i++) b[i] = base + i;  // check: wrong no-value firstprivate\(base\)
#pragma omp parallel for private(base)
  for (int i = 0; i < n; i++) { scale(&base); b[i] = i; }  // check: wrong no-value
#pragma omp parallel for private(row)
  for (int i = 0; i < n; i++) b[i] = row[i % 4];  // check: wrong no-value
#pragma omp parallel for private(t)
  for (int i = 0; i < n; i++) {  // check: observed
    if (i > start) t = i;
    if (i > start) b[i] = t;
  }
#pragma omp parallel for private(last)
  for (int i = 0; i < n; i++) last = a[i];  // check: wrong lost-value lastprivate\(last\)
#pragma omp parallel for lastprivate(kept)
  for (int i = 0; i < n; i++) kept = a[i];  // check: observed
#pragma omp parallel for linear(next)
  for (int i = 0; i < n; i++) b[next++] = i;  // check: observed
#pragma omp parallel for num_threads(2) private(t)
  for (int i = 0; i < n; i++) {  // check: wrong stale-value
    if (i % 10 == 0) t = i;
    b[i] = t;
  }
#pragma omp parallel for firstprivate(next)
  for (int i = 0; i < n; i++) next += a[i];  // check: wrong lost-value
#pragma omp parallel for private(b)
  for (int i = 0; i < n; i++) b[i] = i;  // check: not-checked
#pragma omp parallel for reduction(max : kept)
  for (int i = 0; i < n; i++) kept |= a[i] > 3;  // check: observed
  return last + kept + next;
}

static void locks(void) {
  int total = 0;
  omp_lock_t guards[10];
  for (int i = 0; i < 10; i++) omp_init_lock(&guards[i]);
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: observed
#pragma omp atomic
    bins[i % 10]++;
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: wrong iterations Protect the access
#pragma omp atomic
    total++;
    b[i] = total;
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: wrong iterations different locks
#pragma omp critical(one)
    total += i;
#pragma omp critical(two)
    total += 1;
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: observed
    omp_set_lock(&guards[i % 10]);
    bins[i % 10] = bins[i % 10] / 2 + i;
    omp_unset_lock(&guards[i % 10]);
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: wrong iterations different locks
    omp_set_lock(&guards[i % 10]);
    bins[i % 7] = i;
    omp_unset_lock(&guards[i % 10]);
  }
#pragma omp parallel for
  for (int i = 1; i < n; i++) {  // check: wrong iterations
    b[i] = b[i - 1];
#pragma omp critical
    total = total / 2 + i;
  }
#pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {  // check: observed
    b[i] = i;
#pragma omp ordered
    a[i] = a[i - 1] + b[i - 1];
  }
#pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {  // check: wrong iterations
#pragma omp ordered
    a[i] = b[i - 1];
    b[i] = i;
  }
}

static void wavefronts(void) {
#pragma omp parallel for ordered(2)
  for (int i = 1; i < 20; i++)  // check: observed
    for (int k = 1; k < 20; k++) {
#pragma omp ordered depend(sink : i - 1, k) depend(sink : i, k - 1)
      grid[i][k] = grid[i - 1][k] ^ grid[i - 1][k - 1];
#pragma omp ordered depend(source)
    }
#pragma omp parallel for ordered(2)
  for (int i = 1; i < 20; i++)  // check: wrong unordered
    for (int k = 1; k < 19; k++) {
#pragma omp ordered depend(sink : i - 1, k)
      grid[i][k] = grid[i - 1][k + 1];
#pragma omp ordered depend(source)
    }
}

static void lanes(void) {
  int sum = 0;
#pragma omp simd safelen(4)
  for (int i = 0; i < n; i++) a[i + 4] = a[i] + 1;  // check: observed
#pragma omp simd safelen(8)
  for (int i = 0; i < n; i++) a[i + 4] = a[i] + 1;  // check: wrong lanes safelen\(4\)
#pragma omp simd
  for (int i = 0; i < n; i++) a[i] = a[i + 1];  // check: observed
#pragma omp simd
  for (int i = 0; i < n; i++) sum += a[i];  // check: wrong lanes reduction
#pragma GCC ivdep
  for (int i = 0; i < n; i++) a[i + 1] = a[i] + sum;  // check: wrong lanes Remove
#pragma GCC ivdep
  for (int i = 0; i < n; i++) sum += b[i] = a[i];  // check: observed
  b[0] = sum;
}

static void unjudged(int threads) {
#pragma omp parallel for if (threads > 1)
  for (int i = 1; i < n; i++) b[i] = b[i - 1];  // check: not-checked
#pragma omp for
  for (int i = 1; i < n; i++) b[i] = b[i - 1];  // check: not-checked
  if (threads > 1) {
#pragma omp parallel for
    for (int i = 1; i < n; i++) b[i] = b[i - 1];  // check: not-run
  }
}

int main(int count, char **words) {
  (void)words;
  dependences();
  b[1] = copies(count);
  locks();
  wavefronts();
  lanes();
  unjudged(count);
}
