// Built without the plugin, so that only the interceptors see these objects come and go.
#define _GNU_SOURCE
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { size = 4096, mapped = 6 };

void* obtain(int way) {
  void* object = NULL;
  if (way == 0) return malloc(size);
  if (way == 1) return calloc(size, 1);
  if (way == 2) return aligned_alloc(64, size);
  if (way == 3) return memalign(64, size);
  if (way == 4) return valloc(size);
  if (way == 5) return posix_memalign(&object, 64, size) == 0 ? object : NULL;
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void give_back(int way, void* object) { way == mapped ? (void)munmap(object, size) : free(object); }

void* grow(int way, void* object, size_t from, size_t to) {
  return way == mapped ? mremap(object, from, to, MREMAP_MAYMOVE) : realloc(object, to);
}
