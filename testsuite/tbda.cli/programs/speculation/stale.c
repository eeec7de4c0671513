// Each iteration repairs what the next one reads, so a chunk that starts early meets poison.
// slowly.c makes sure that one does.
#include <stdio.h>
#include <string.h>

enum { n = 40 };

static int values[n + 1];
static int* pointers[n + 1];
static int divisors[n + 1];
static unsigned strides[n + 1];
static long subscripts[n + 1];
static size_t lengths[n + 1];
static char text[64];

__attribute__((const, nothrow)) int slowly(int value);

int main(void) {
  pointers[0] = values;
  divisors[0] = 1;
  strides[0] = 1;
  for (int i = 1; i <= n; i++) {
    subscripts[i] = i % 16 + 4;
    lengths[i] = (size_t)-1 / 2;
  }

#pragma tbda speculate(pointers)
  for (int i = 0; i < n; i++) {
    values[i + 1] = slowly(*pointers[i] + i);
    pointers[i + 1] = &values[i + 1];
  }

#pragma tbda speculate(divisors)
  for (int i = 0; i < n; i++) divisors[i + 1] = slowly(values[i] / divisors[i]) | 1;

#pragma tbda speculate(strides)
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    for (unsigned at = 0; at < 100; at += strides[i]) sum = 3 * sum + at;
    strides[i + 1] = 1 + (unsigned)slowly((int)(sum % 7));
  }

#pragma tbda speculate(subscripts)
  for (int i = 0; i < n; i++) {
    long local[4] = {1, 2, 3, 4};
    local[subscripts[i]] = i;
    subscripts[i + 1] = slowly((int)local[i % 4]) % 4;
  }

#pragma tbda speculate(lengths)
  for (int i = 0; i < n; i++) {
    memset(text, 'a' + i % 26, lengths[i]);
    lengths[i + 1] = (size_t)slowly(n - i);
  }

  printf("%d %d %u %ld %s\n", values[n], divisors[n], strides[n], subscripts[n], text);
  return 0;
}
