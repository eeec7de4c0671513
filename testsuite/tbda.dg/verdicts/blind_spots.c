// Where a dependence could pass unseen, the loop is unknown.
// { dg-do run }
// { dg-options "-pthread -lm" }
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>
enum { n = 8, size = 4096 };
int a[n + 1], b[n];
double x[n] = {1, 2, -1, 4, 5, 6, 7, 8};
char text[n][64];
atomic_int asked[n], answered[n];
pthread_mutex_t locks[n];

static void *answer(void *unused) {
  for (int i = 0; i < n; i++) {
    while (!asked[i]) usleep(100);
    a[i + 1] = b[i];
    answered[i] = 1;
  }
  return unused;
}
static void *idle(void *unused) { return unused; }
static void *fill(void *cells) {
  for (int i = 0; i < n; i++) ((int *)cells)[i] = i;  // { dg-final { loop verdict=unknown } }
  return NULL;
}

static void threads(void) {
  pthread_t team[n];
  for (int i = 0; i < n; i++) pthread_create(&team[i], NULL, idle, NULL);  // { dg-final { loop verdict=unknown } }
  for (int i = 0; i < n; i++) pthread_join(team[i], NULL);                 // { dg-final { loop verdict=unknown } }
  for (int i = 0; i < n; i++) pthread_mutex_lock(&locks[i]);               // { dg-final { loop verdict=unknown } }
  pthread_create(team, NULL, answer, NULL);
  for (int i = 0; i < n; i++) {  // { dg-final { loop verdict=unknown } }
    b[i] = a[i] + 1;
    asked[i] = 1;
    while (!answered[i]) continue;
  }
  pthread_join(team[0], NULL);
  for (int i = 0; i < n; i++) b[i] = a[i];  // { dg-final { loop verdict=parallel } }
}

static void shift(int *restrict to, const int *restrict from) {
  for (int i = 0; i < n; i++) to[i + 1] = from[i] + 1;  // { dg-final { loop verdict=unknown } }
}

static void mappings(void) {
  const int file = memfd_create("twice", 0);
  if (ftruncate(file, size) != 0) abort();
  int *one = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  int *other = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  shift(one, other);
  for (int i = 0; i < n; i++) b[i] = other[i];  // { dg-final { loop verdict=parallel } }
  for (int i = 0; i <= n; i++) one[i] = 0;      // { dg-final { loop verdict=unknown } }
  munmap(one, size);
  int *own = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  for (int i = 0; i < n; i++) own[i] = i;  // { dg-final { loop verdict=parallel } }
  pthread_t thread;
  pthread_create(&thread, NULL, fill, other);
  pthread_join(thread, NULL);
  if (fork() == 0) {
    for (int i = 0; i < n; i++) other[i] = -i;  // { dg-final { loop verdict=unknown } }
    _exit(0);
  }
  wait(NULL);
  const int segment = shmget(IPC_PRIVATE, size, 0600);
  int *attached = shmat(segment, NULL, 0);
  shmctl(segment, IPC_RMID, NULL);
  for (int i = 0; i < n; i++) attached[i] = i;  // { dg-final { loop verdict=unknown } }
}

static void library_state(void) {
  errno = 0;
  for (int i = 0; i < n; i++) {  // { dg-final { loop verdict=unknown } }
    a[i] = log(x[i]) > 1;
    b[i] = errno;
  }
  for (int i = 0; i < n; i++) {  // { dg-final { loop verdict=parallel } }
    errno = 0;
    a[i] = log(x[i]) > 1;
    b[i] = errno;
  }
  for (int i = 0; i < n; i++) snprintf(text[i], 64, "%g %m", log(x[i]));                 // { dg-final { loop verdict=unknown } }
  for (int i = 0; i < n; i++) b[i] = (log(x[i]) > 1) + fetestexcept(FE_INVALID);         // { dg-final { loop verdict=unknown } }
  for (int i = 0; i < n; i++) b[i] = (log(x[i]) > 1) + (__builtin_ia32_stmxcsr() & 1);  // { dg-final { loop verdict=unknown } }
}

int main(void) {
  threads();
  for (int i = 0; i < 2; i++)  // { dg-final { loop verdict!=parallel } }
    if (fork() == 0) _exit(0);
  while (wait(NULL) > 0) continue;
  mappings();
  library_state();
}
