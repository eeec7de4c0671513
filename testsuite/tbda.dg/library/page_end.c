// Measuring a call reads no more than the call may. These strings end with their mapping.
// { dg-do run }
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
char out[64];
int main(int argc, char **argv) {
  (void)argv;
  char *page = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(page + 4096, 4096, PROT_NONE);
  const int length = 3 + argc;
  char *last = page + 4096 - length;
  memset(last, 'x', length);  // @fill
  strncat(out, last, length);  // { dg-final { flow last from=fill } }
  strncpy(out + 8, last, length);
  snprintf(out + 16, 8, "%.*s", length, last);
  char *copy = strndup(last, length);
  printf("%s %s %zu %d\n", out, copy, strnlen(last, length), strncmp(last, out, length));
}
