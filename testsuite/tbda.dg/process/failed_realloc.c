// A realloc that fails leaves the history where it is, and so does one in place in another thread.
// { dg-do run }
// { dg-options "-pthread" }
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

static volatile size_t too_much = PTRDIFF_MAX / 2;

static void* shrink(void* object) {
  int* b = object;
  for (int i = 0; i < 10; i++) {  // @shrinking
    b[0]++;                       // { dg-final { flow b from=here carrier=shrinking count=9 } }
    b = realloc(b, 400 - i);
  }
  return b;
}

int main(void) {
  int* a = calloc(100, sizeof *a);
  for (int i = 0; i < 10; i++) {  // @failing
    a[0] ^= i;                    // { dg-final { flow a from=here carrier=failing count=9 } }
    if (realloc(a, too_much) != NULL) abort();
  }
  pthread_t thread;
  pthread_create(&thread, NULL, shrink, a);
  pthread_join(thread, NULL);
}
