// What a speculative loop may hold. Each prints what it computed.
#include <assert.h>
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { n = 300 };

struct record {
  char tag;
  unsigned low : 3, high : 11;
  double weight;
  short parts[5];
};

static int targets[n];
static struct record records[n];

static void print_bytes(const char* name, const void* bytes, size_t size) {
  unsigned long hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char*)bytes)[i];
  printf("%s %lx\n", name, hash);
}

static void scalars(void) {
  double sum = 0;
  int largest = 0;
  int last = 0;
  int last_odd = -1;
  int count = 0;
  unsigned state = 1;
  unsigned char wrapping = 0;
  int kept[n] = {0};
  int i;
#pragma tbda speculate
  for (i = n - 1; i >= 0; i--, wrapping += 3) {
    last = targets[i];
    if (last % 3 != 0) sum += 1.0 / (last + 1);
    largest = last > largest ? last : largest;
    if (last % 2 != 0) last_odd = i;
    if (last % 50 == 0) kept[count++] = wrapping;
    if (last % 70 == 0) state = state * state + 1;
  }
  printf("%a %d %d %d %d %u %d %d\n", sum, largest, last, last_odd, count, state, wrapping, i);
  print_bytes("kept", kept, sizeof kept);
}

static void discarded_updates(void) {
  int total = 0;
#pragma tbda speculate
  for (int i = 0; i < n; i++) {
    const int raised = total + targets[i];
    if (targets[i] % 2 != 0) total = raised;
  }
  printf("%d\n", total);
}

__attribute__((noinline)) static void add_to(int* total, int amount) { *total += amount; }

__attribute__((noinline)) static struct record changed(struct record record, int by) {
  add_to(&by, record.parts[by % 5]);
  record.parts[(unsigned)by % 5] = (short)(by % 1000);
  record.weight += by;
  return record;
}

static void structures(void) {
#pragma tbda speculate(records)
  for (const int* target = targets; target != targets + n; target++) {
    struct record* record = &records[*target];
    int local[3] = {1, 2, 3};
    add_to(&local[*target % 3], record->high);
    *record = changed(records[*target / 2], local[1]);
    record->low += 3;
    record->high = record->high + (unsigned)local[0];
    switch (*target % 7) {
      case 0:
      case 3:
        record->tag++;
        break;
      case 1:
        continue;
      default:
        memmove(record->parts + 1, record->parts, (size_t)(*target % 4) * sizeof(short));
    }
    record->tag ^= 1;
  }
  for (int i = 0; i < n; i++) {
    const struct record* r = &records[i];
    printf("%d %d %d %a %d %d\n", r->tag, r->low, r->high, r->weight, r->parts[0], r->parts[2]);
  }
}

// The mark names nothing, and the loop reads under one name what it writes under another.
__attribute__((noinline)) static void overlapping(char* to, const char* from, int step) {
#pragma tbda speculate
  for (int i = 0; i < n; i += step) to[i] = (char)(from[i] * 3 + 1);
}

static void matrix(int rows, int columns, double cells[rows][columns]) {
#pragma tbda speculate(cells)
  for (int i = 0; i < rows; i++) {
#pragma tbda speculate(cells)
    for (int j = 0; j < columns; j++) cells[i][j] += cells[targets[i] % rows][j] / 3 + j;
  }
}

static int leaves_early(int wanted, int* marks) {
  int i = 0;
#pragma tbda speculate(marks)
  while (i < n) {
    assert(targets[i] >= 0);
    marks[targets[i]]++;
    if (i == wanted) return i;
    i++;
  }
  return -1;
}

static void mathematics(void) {
  static double roots[n];
  static double complex turns[n];
  errno = 0;
  fesetround(FE_UPWARD);
#pragma tbda speculate(roots, turns)
  for (int i = 0; i < n; i++) {
    roots[i] = fabs(sqrt(i == 200 ? -targets[i] - 1.0 : targets[i])) / 3;
    turns[i] = turns[targets[i]] * I + i;
  }
  fesetround(FE_TONEAREST);
  printf("%d\n", errno == EDOM);
  print_bytes("roots", roots, sizeof roots);
  print_bytes("turns", turns, sizeof turns);
}

int main(void) {
  for (int i = 0; i < n; i++) targets[i] = (i * i * 7 + 11 * i + 5) % n;
  scalars();
  discarded_updates();
  structures();
  char bytes[n + 6] = {1, 2, 3};
  overlapping(bytes + 6, bytes, 2);
  print_bytes("bytes", bytes, sizeof bytes);
  double cells[30][7] = {{1}};
  matrix(30, 7, cells);
  print_bytes("cells", cells, sizeof cells);
  int marks[n] = {0};
  printf("%d\n", leaves_early(137, marks));
  print_bytes("marks", marks, sizeof marks);
  mathematics();
  return 0;
}
