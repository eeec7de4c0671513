// Touches so many MiB, in an order that does not compress.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const size_t count = atol(argv[1]) * (1 << 20) / sizeof(long);
  unsigned long* cells = calloc(count, sizeof(long));
  unsigned long state = 1, sum = 0;
  for (size_t i = 0; i < count; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    sum += cells[(state >> 33) % count] += i;
  }
  printf("%lu\n", sum);
}
