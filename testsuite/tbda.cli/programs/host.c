// Loads and unloads ./library.so twice, once from a thread.
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static void* use_library(void* unused) {
  void* library = dlopen("./library.so", RTLD_NOW);
  if (library == NULL || ((int (*)(void))dlsym(library, "from_library"))() != 100) abort();
  dlclose(library);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, use_library, NULL);
  pthread_join(thread, NULL);
  use_library(NULL);
}
