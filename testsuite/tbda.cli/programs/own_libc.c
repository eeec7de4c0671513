// A program with its own, instrumented versions of what a runtime might call.
#include <stddef.h>
#include <stdio.h>

#include "chain.h"

static _Alignas(16) char heap[1 << 20];
static size_t used;

void* memcpy(void* to, const void* from, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile char*)to)[i] = ((const char*)from)[i];
  return to;
}

void* malloc(size_t size) { return &heap[(used += (size + 15) & -16) - ((size + 15) & -16)]; }
void* calloc(size_t count, size_t size) { return malloc(count * size); }
void* realloc(void* old, size_t size) {
  return old ? memcpy(malloc(size), old, size) : malloc(size);
}
void free(void* object) {}

int main(void) {
  const size_t before = used;
  for (int i = 0; i < 1000; i++) chain();
  printf("%zu\n", used - before);
}
