// Storage that threads and tasks share in less direct ways. Marked as in clauses.c.
#include <omp.h>
#include <stdlib.h>

enum { n = 40 };
static int a[n], b[2 * n], grid[n][n], *mailbox, own_value, flags[n];
#pragma omp threadprivate(own_value)

static void post(int *flag, int value) {
#pragma omp atomic write seq_cst
  *flag = value;
}

static void await(int *flag, int least) {
  for (int value = 0; value < least;) {
#pragma omp atomic read seq_cst
    value = *flag;
  }
}

static void stacks(void) {
#pragma omp parallel  // check: wrong threads
  {
    int local = 0;
    if (omp_get_thread_num() == 0) mailbox = &local;
#pragma omp barrier
    if (omp_get_thread_num() == 0) local = 1; else a[0] = *mailbox;
#pragma omp barrier
  }
#pragma omp parallel  // check: wrong threads
  {
    if (omp_get_thread_num() == 1) mailbox = &own_value;
#pragma omp barrier
    if (omp_get_thread_num() == 0) *mailbox = 1; else a[0] = own_value;
  }
#pragma omp parallel num_threads(2)  // check: observed
  {
    int local[2] = {0, 0};
    if (omp_get_thread_num() == 0) mailbox = local;
#pragma omp barrier
    if (omp_get_thread_num() == 0) {
      await(&local[0], 1);
      a[0] = local[1];
    } else {
      mailbox[1] = 7;
      post(&mailbox[0], 1);
    }
  }
}

static void steps(int step) {
  int j = 0, *at = b;
#pragma omp parallel for linear(j : 2)
  for (int i = 0; i < n; i++) b[j++] = i;  // check: wrong wrong-step linear
  j = 0;
#pragma omp simd linear(j)
  for (int i = 0; i < n; i++) b[j] = i, j += 2;  // check: wrong wrong-step
#pragma omp simd linear(j : 2)
  for (int i = 0; i < n; i++) j = 2 * i, b[j] = i;  // check: not-checked
#pragma omp parallel for linear(at : step)
  for (int i = 0; i < n; i++) *at = i, at += step;  // check: observed
  j = 0;
#pragma omp parallel for linear(j)
  for (int i = 0; i < n; i++) b[j] = i;  // check: not-checked
#pragma omp parallel  // check: observed
  {
#pragma omp for linear(j) nowait
    for (int i = 0; i < n; i++) b[j++] = i;  // check: wrong no-barrier nowait
#pragma omp single  // check: observed
    a[0] = j;
#pragma omp for lastprivate(conditional : j) nowait
    for (int i = 0; i < n; i++) if (i % 7 == 0) j = i;  // check: wrong no-barrier
#pragma omp for lastprivate(conditional : j)
    for (int i = 0; i < n; i++) if (i % 5 == 0) j = i;  // check: observed
  }
}

static int operators(void) {
  int x = 0;
#pragma omp parallel reduction(+ : x)  // check: wrong wrong-operator \*:x
  x *= a[1];
#pragma omp parallel reduction(+ : x)  // check: wrong wrong-operator max:x
#pragma omp for
  for (int i = 0; i < n; i++) if (b[i] > x) x = b[i];  // check: observed
#pragma omp parallel reduction(+ : x)  // check: observed
#pragma omp for
  for (int i = 0; i < n; i++) x -= b[i];  // check: observed
#pragma omp parallel reduction(+ : x)  // check: not-checked
  { x += a[1]; x *= a[2]; }
#pragma omp parallel reduction(+ : x)  // check: observed
  { x = 2; x *= a[2]; }
#pragma omp parallel sections reduction(max : x)  // check: wrong wrong-operator \+:x
  {
    x += a[1];
#pragma omp section
    x += a[2];
  }
  return x;
}

static int reductions_of_tasks(void) {
  int sum = 0;
#pragma omp parallel  // check: observed
#pragma omp single  // check: observed
  {
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 0; i < n; i++) {
#pragma omp task in_reduction(+ : sum)  // check: observed
      sum += i;
    }
    a[0] = sum;
#pragma omp taskgroup task_reduction(+ : sum)
    {
#pragma omp task in_reduction(+ : sum)  // check: wrong tasks in_reduction
      sum += 1;
#pragma omp task  // check: observed
      sum += 2;
    }
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)  // check: wrong wrong-operator
    sum *= a[1];
#pragma omp taskloop reduction(+ : sum)
    for (int i = 0; i < n; i++) {  // check: observed
      sum += i;
#pragma omp task in_reduction(+ : sum)  // check: observed
      sum += 1;
    }
  }
#pragma omp parallel  // check: observed
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)  // check: wrong tasks
  sum += 1;
#pragma omp parallel reduction(task, + : sum)  // check: observed
  {
#pragma omp task in_reduction(+ : sum)  // check: observed
    sum += 1;
    sum += 2;
#pragma omp task shared(sum)  // check: not-checked
    sum += 3;
  }
  return sum;
}

static int within_a_tasks_copy(void) {
  int sum = 0;
#pragma omp parallel  // check: observed
#pragma omp single  // check: observed
  {
#pragma omp taskloop reduction(+ : sum)
    for (int row = 0; row < 4; row++) {  // check: observed
#pragma omp parallel for
      for (int i = 0; i < n; i++) sum += i;  // check: wrong iterations
#pragma omp parallel for reduction(+ : sum)
      for (int i = 0; i < n; i++) sum += a[b[i] & 1];  // check: observed
    }
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)  // check: observed
    {
#pragma omp taskloop shared(sum)
      for (int i = 0; i < n; i++) sum += i;  // check: not-checked
#pragma omp task default(shared)  // check: not-checked
      sum += 1;
      sum += 2;
#pragma omp taskwait
    }
  }
  return sum;
}

static void signals(void) {
  int flag = 0, count = 0, go = 0;
#pragma omp parallel num_threads(3)  // check: wrong threads
  {
    if (omp_get_thread_num() == 0) a[0] = 1;
    if (omp_get_thread_num() == 1) post(&flag, 1);
    if (omp_get_thread_num() == 2) await(&flag, 1), a[1] = a[0];
  }
#pragma omp parallel  // check: observed
#pragma omp single  // check: observed
  {
#pragma omp task  // check: wrong tasks
    a[0] = 1;
#pragma omp task  // check: observed
    a[1] = 1, post(&flag, 2);
#pragma omp task  // check: observed
    await(&flag, 2), a[2] = a[0] + a[1];
  }
#pragma omp parallel num_threads(5)  // check: observed
  {
    int me = omp_get_thread_num(), sum = 0, arrived;
    a[me] = me;
#pragma omp atomic seq_cst
    count++;
    await(&count, 5);
    for (int i = 0; i < 5; i++) sum += a[i];
    b[me] = sum;
#pragma omp atomic capture seq_cst
    arrived = ++count;
    if (arrived == 10) post(&go, 1); else await(&go, 1);
    for (int i = 0; i < 5 && arrived < 10; i++) grid[me][i] = b[i];
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: observed
    if (i > 0) await(&flags[i - 1], 1);
    a[i] = i > 2 ? a[i - 3] : 0;
    post(&flags[i], 1);
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {  // check: not-checked
    if (i == 5) await(&flags[4], 2), b[5] = b[2];
    else b[i] = i;
    post(&flags[i], 2);
  }
}

// Each thread works on its columns of a row after the thread to its left, and at most two rows ahead
// of the one to its right.
static void sweep(int *done) {
  const int me = omp_get_thread_num();
  for (int row = 1; row < n; row++) {
    if (me > 0) await(&done[me - 1], row);
    if (me + 1 < omp_get_num_threads()) await(&done[me + 1], row - 2);
#pragma omp for nowait
    for (int i = 1; i < n; i++) grid[row][i] += grid[row][i - 1] & 1;  // check: observed
    post(&done[me], row);
  }
}

static void pipelines(void) {
  int done[2][2] = {{0}};
#pragma omp parallel num_threads(2)  // check: observed
  {
#pragma omp for
    for (int row = 0; row < n; row++)  // check: observed
      for (int i = 0; i < n; i++) grid[row][i] = i;
    sweep(done[0]);
#pragma omp barrier
    // With two threads, the first waits for the second before it comes to that one's rows.
#pragma omp for nowait
    for (int row = 0; row < n; row++)  // check: wrong no-barrier nowait
      for (int i = 0; i < n; i++) grid[row][i] = i;
    sweep(done[1]);
  }
}

static int through_own_buffer(int value) {
  static _Thread_local int *buffer;
  if (buffer == NULL) buffer = malloc(sizeof *buffer);
  *buffer = value;
  return *buffer;
}

static void inner_teams(void) {
  through_own_buffer(0);
#pragma omp parallel for
  for (int row = 0; row < 4; row++) {  // check: not-checked
#pragma omp parallel for
    for (int i = 0; i < n; i++) grid[row][i] = through_own_buffer(i);  // check: not-checked
  }
#pragma omp parallel  // check: observed
  {
    own_value = omp_get_thread_num();
    int *row = grid[own_value];
#pragma omp parallel for copyin(own_value)
    for (int i = 1; i < n; i++) row[i] = row[i - 1] + own_value;  // check: wrong iterations
#pragma omp parallel for
    for (int i = 1; i < n; i++) row[omp_get_thread_num()] = i;  // check: not-checked
  }
}

int main(int count, char **words) {
  (void)words;
  stacks();
  steps(count + 1);
  operators();
  reductions_of_tasks();
  within_a_tasks_copy();
  signals();
  pipelines();
  inner_teams();
}
