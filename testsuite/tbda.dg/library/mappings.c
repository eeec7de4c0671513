// However memory is obtained, its history ends when it is given back, and no call is opaque.
// { dg-do run }
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
int out[8];
enum { access = PROT_READ | PROT_WRITE, anonymous = MAP_PRIVATE | MAP_ANONYMOUS };
int main(void) {
  for (int i = 0; i < 8; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    int *page = mmap(NULL, 4096, access, anonymous, -1, 0);
    *page = i;  // @put
    page = mremap(page, 4096, 1 << 20, MREMAP_MAYMOVE);
    out[i] = *page;  // { dg-final { flow page from=put count=8 } }
    munmap(page, 1 << 20);  // { dg-final { output page from=put count=8 } }
  }
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=unknown } }
    munmap(mmap(NULL, 4096, access, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 4096);
  for (int i = 0; i < 8; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    char *text;
    void *aligned;
    if (asprintf(&text, "%d", i) < 0 || posix_memalign(&aligned, 64, 64) != 0) abort();  // @print
    text = reallocarray(text, 100, 100);
    out[i] += *text;  // { dg-final { flow text from=print } }
    free(text);
    free(aligned);
  }
  printf("%d\n", out[7]);
}
