// What does and does not keep threads apart. Marked as in clauses.c.
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

enum { n = 48 };
static int a[n], b[n], rows[8][n], x, y;

static void volatiles(void) {
  static volatile int count, chain[n], is_ready;
  static volatile double temporary;
#pragma omp parallel for
  for (int i = 0; i < n; i++) count += i;  // check: wrong iterations
#pragma omp parallel  // check: wrong threads
  count++;
#pragma omp parallel for
  for (int i = 0; i < n; i++) temporary = a[i], b[i] = temporary;  // check: wrong iterations
#pragma omp parallel for
  for (int i = 1; i < n; i++) chain[i] = chain[i - 1];  // check: wrong iterations
#pragma omp parallel  // check: observed
  if (omp_get_thread_num() == 1) {
    x = 1, is_ready = 1;
  } else {
    while (!is_ready) {}
    a[omp_get_thread_num()] = x;
  }
}

static void first_thread_apart(void) {
#pragma omp parallel  // check: wrong threads
  if (omp_get_thread_num() != 0) x++;
#pragma omp parallel  // check: observed
  {
    const int me = omp_get_thread_num(), part = n / omp_get_num_threads();
    for (int i = me * part; me > 0 && i < (me + 1) * part; i++) a[i] += me;
#pragma omp for
    for (int i = 0; i < n; i++) b[i] = i > 0 ? a[i - 1] : 0;  // check: wrong no-barrier
  }
}

static void readers_in_between(void) {
#pragma omp parallel  // check: observed
#pragma omp single  // check: observed
  {
#pragma omp task depend(in : x)  // check: observed
    a[0] = x;
#pragma omp task  // check: wrong tasks
    a[1] = x;
    for (int i = 2; i < 5; i++) {
#pragma omp task depend(in : x)  // check: observed
      a[i] = x;
    }
#pragma omp task depend(out : x)  // check: observed
    x = 1;
  }
  static volatile int has_read[4];
#pragma omp parallel num_threads(4)  // check: wrong threads
  if (omp_get_thread_num() < 3) {
    a[omp_get_thread_num()] = y;
    has_read[omp_get_thread_num()] = 1;
  } else {
    while (!has_read[0] || !has_read[2]) {}
    y = 1;
  }
}

static void libraries(void) {
  char words[n][4];
#pragma omp parallel for
  for (int i = 0; i < n; i++) strtok(strcpy(words[i], "a b"), " ");  // check: wrong iterations
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = 9 * drand48();  // check: wrong iterations
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = rand();  // check: observed

  mtx_t lock;
  mtx_init(&lock, mtx_plain);
#pragma omp parallel for
  for (int i = 0; i < n; i++) mtx_lock(&lock), x += i, mtx_unlock(&lock);  // check: observed
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  const struct timespec limit = {0};
#pragma omp parallel for
  for (int i = 0; i < n; i++)  // check: observed
    if (pthread_mutex_timedlock(&mutex, &limit) == 0) x += i, pthread_mutex_unlock(&mutex);
  sem_t posted;
  sem_init(&posted, 0, 0);
#pragma omp parallel num_threads(2)  // check: not-checked
  if (omp_get_thread_num() == 0) sem_wait(&posted), y = x; else x = 2, sem_post(&posted);
#pragma omp parallel  // check: not-checked
  if (omp_get_thread_num() == 0) sem_wait(&posted), sem_wait(&posted), y = a[1] + a[2];
  else a[omp_get_thread_num()] = 1, sem_post(&posted);
#pragma omp parallel for
  for (int i = 0; i < n; i++) flockfile(stdout), x += i, funlockfile(stdout);  // check: observed
}

static void add(int *sum, int value) { *sum += value; }

static void storage_of_the_team(void) {
  int *cells;
#pragma omp parallel  // check: observed
  {
#pragma omp single  // check: observed
    cells = calloc(n, sizeof *cells);
#pragma omp for
    for (int i = 0; i < n; i++) cells[i == 1 ? 0 : i] = i;  // check: wrong iterations
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) add(rows[omp_get_thread_num()], i);  // check: observed
#pragma omp parallel for
  for (int i = 0; i < n; i++) add(&b[i == 1 ? 0 : i], omp_get_thread_num());  // check: not-checked
}

static void copy_bytes(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
}

static void ways_to_a_stack(void) {
#pragma omp parallel  // check: wrong threads
  {
    int local = 0, *chosen;
#pragma omp single copyprivate(chosen)  // check: observed
    chosen = &local;
    if (omp_get_thread_num() == 0) local = 1; else a[omp_get_thread_num()] = *chosen;
#pragma omp barrier
  }
  static struct Box { int *cell, count; } box;
#pragma omp parallel  // check: wrong threads
  {
    int local = 0;
    const struct Box own = {&local, 1};
    if (omp_get_thread_num() == 1) memcpy(&box, &own, sizeof own);
#pragma omp barrier
    if (omp_get_thread_num() == 1) local = 1; else a[omp_get_thread_num()] = *box.cell;
#pragma omp barrier
  }
#pragma omp parallel  // check: wrong threads
  {
    int local = 0, *own = &local;
    if (omp_get_thread_num() == 1) copy_bytes(&box.cell, &own, sizeof own);
#pragma omp barrier
    if (omp_get_thread_num() == 1) local = 1; else a[omp_get_thread_num()] = *box.cell;
#pragma omp barrier
  }
  static unsigned low, high;
#pragma omp parallel  // check: wrong threads
  {
    int local = 0, own = omp_get_thread_num();
    if (own == 1) low = (size_t)&local, high = (size_t)&local >> 32;
#pragma omp barrier
    if (own == 1) local = 1;
    if (own == 2) *(int *)((size_t)high << 32 | low) = 2;
#pragma omp barrier
  }
}

static void team_with_a_task(void) {
#pragma omp parallel  // check: not-checked
  {
    int local = 0;
#pragma omp task shared(local)  // check: observed
    local++;
#pragma omp taskwait
  }
}

static void teams_within_tasks(void) {
#pragma omp parallel  // check: observed
  for (int i = 0; i < 2; i++) {
#pragma omp task  // check: observed
    team_with_a_task();
  }
}

static int draw(int *next) {
  int drawn;
#pragma omp critical
  drawn = (*next)++;
  return drawn;
}

static void queues(void) {
  int next[3] = {0}, done = 0;
#pragma omp parallel  // check: wrong threads
  for (;;) {
    int item;
#pragma omp atomic capture
    item = next[0]++;
    if (item >= n) break;
    y += item;
  }
#pragma omp parallel  // check: wrong threads
  for (int item; (item = draw(&next[1])) < n;) y += a[item];
#pragma omp parallel  // check: observed
  for (int item; (item = draw(&next[2])) < n;) a[item] = item;
#pragma omp parallel  // check: not-checked
  if (omp_get_thread_num() == 0) {
    y = 1;
#pragma omp atomic write seq_cst
    done = 1;
  } else {
    int is_done;
#pragma omp atomic read seq_cst
    is_done = done;
    a[omp_get_thread_num()] = y + is_done;
  }
}

int main(void) {
  volatiles();
  first_thread_apart();
  readers_in_between();
  libraries();
  storage_of_the_team();
  ways_to_a_stack();
  teams_within_tasks();
  queues();
}
