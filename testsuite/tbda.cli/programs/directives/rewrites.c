// What no clause can do. The other inputs repeat indices, and make the buffer empty or huge.
// inputs: 10 40 | 900 0 | 900 100000
#include <stdio.h>
#include <stdlib.h>

enum { count = 900 };
static long values[count], results[count], pairs[count][2];
static int order[count];

static long heavy(int seed) {
  long total = 0;
  for (int k = 0; k < 30; k++) total += values[k] * seed;
  return total;
}

static void print(long more) {
  unsigned long digest = more;
  for (int i = 0; i < count; i++) digest = digest * 31 + results[i] + pairs[i][0] + pairs[i][1];
  printf("%lu\n", digest);
}

static void fill(long* buffer, int length, int seed) {
  for (int k = 0; k < length; k++) buffer[k] = seed + k;
}

static void buffers(long* buffer, int length, int rows) {
  // expect: guarded
  for (int i = 0; i < rows; i++) {
    fill(buffer, length, i);
    for (int k = 0; k < length; k++) results[i] += buffer[k] * buffer[length - 1 - k];
  }
  print(length > 0 ? buffer[length - 1] : 0);
}

static void indices(void) {
  // expect: guarded.*tbda_apart
  for (int i = 0; i < count; i++) results[order[i]] = heavy(i);
  // expect: guarded.*tbda_apart
  for (int i = count - 1; i >= 0; i -= 2) {
    const long old = pairs[order[i]][1];
    pairs[order[i]][1] = heavy(i);
    pairs[order[i]][0] = old;
  }
  print(0);
}

static void extrema(void) {
  long least = 1000, most = -1;
  int first = -1, latest = -1, threads = -1;
  // expect: proved.*schedule\(static\)
  for (int i = 0; i < count; i++) {
    const long value = heavy(i) % 17;
    if (value < least) {
      least = value;
      first = i;
    }
    if (most < value) most = value, threads = 2 * i;
  }
  print(least + 10 * first + 10000 * most + 1000000 * threads);
  // The last of equal values wins here, which the merge would not see to.
  // expect: declined.*sequential
  for (int i = 0; i < count; i++) {
    const long value = heavy(i) % 17;
    if (value <= least) least = value, latest = i;
  }
  print(latest);
  // expect: declined.*sequential
  for (int i = 0; i < count; i++) {
    const long value = heavy(i) % 19;
    if (value > most) most = value, results[i] = i;
  }
  print(most);
}

int main(int argc, char** argv) {
  const int places = argc > 1 ? atoi(argv[1]) : count, length = argc > 2 ? atoi(argv[2]) : 20;
  for (int i = 0; i < count; i++) order[i] = i * 7 % places, values[i] = i % 5;
  buffers(malloc((length + 1) * sizeof(long)), length, length > count ? 5 : count);
  indices();
  extrema();
}
