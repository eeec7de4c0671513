// Threads with tiny stacks, that end in every way or not at all, and forks among them.
// { dg-do run }
// { dg-options "-pthread" }
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_key_t key;
static sem_t done;
static int spun;

static void chain(void* unused) {
  int* a = calloc(10000, sizeof *a);
  for (int i = 1; i < 10000; i++)  // @chain { dg-final { loop invocations=82 iterations=819918 } }
    a[i] = a[i - 1] + 1;           // { dg-final { flow a from=here carrier=chain count=819836 } }
  free(a);
}

static void* work(void* way) {
  chain(NULL);
  pthread_setspecific(key, &key);
  sem_post(&done);
  if ((long)way == 0) pthread_exit(NULL);
  if ((long)way >= 2) pause();
  return NULL;
}

static void* spin(void* unused) {
  for (;;) spun++;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
  pthread_key_create(&key, chain);
  sem_init(&done, 0, 0);
  pthread_create(&thread, NULL, spin, NULL);
  for (long i = 0; i < 40; i++) {
    pthread_create(&thread, &small, work, (void*)(i % 4));
    if (i < 12 && fork() == 0) {
      chain(NULL);
      exit(0);
    }
    wait(NULL);
    sem_wait(&done);
    if (i % 4 == 2) pthread_cancel(thread);
    if (i % 4 != 3) pthread_join(thread, NULL);
  }
}
