// What the C and C++ programs of nest_programs.py share.
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HALF 0.5f
#define QUARTER 0.25f
#define REAL(x) (float)(x)
#define MOD(a, b) ((a) % (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SQUASH(x) ((x) / (4 + (x) * (x)))

enum { pool_size = 5 * 64 * 64 };

int tbda_rescheduled_runs;
double results[3];
static void* pool;
static unsigned long hash;

#define HELD(Real)           \
  struct Held_##Real {       \
    Real *a, *b, *c, *x, *y; \
    int n, m, w;             \
  }
HELD(float);
HELD(double);

static void add_to_hash(double value) {
  unsigned long bits = 1;
  if (value == value) memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits ^ bits >> 32) * 0x100000001b3;
}

// Below -O2 no loop is rescheduled, so only the nests count as runs.
#define DRIVER __attribute__((noipa, optimize(1))) static void

DRIVER fill_pool(size_t size) {
  for (int at = 0; at < pool_size; at++) {
    const double value = at * 7919 % 1009 / 504.5 - 1;
    size == sizeof value ? (((double*)pool)[at] = value) : (((float*)pool)[at] = value);
  }
}

DRIVER hash_pool(size_t size) {
  for (int at = 0; at < pool_size; at++)
    add_to_hash(size == sizeof(double) ? ((double*)pool)[at] : ((float*)pool)[at]);
}

DRIVER try_nest(int seed, void (*run)(int n, int m, int w, int gap)) {
  static const int inputs[][4] = {INPUTS};
  if (pool == NULL) pool = malloc(pool_size * sizeof(double));
  tbda_rescheduled_runs = 0;
  for (size_t input = 0; input < sizeof inputs / sizeof *inputs; input++) {
    hash = 0;
    run(inputs[input][0], inputs[input][1], inputs[input][2], inputs[input][3]);
    for (int at = 0; at < 3; at++) add_to_hash(results[at]);
    printf("%d %lx\n", seed, hash);
  }
  fprintf(stderr, "%d %d\n", seed, tbda_rescheduled_runs);
}

#ifdef __cplusplus
#include <algorithm>
#include <vector>

template <class Real>
struct Vectors {
  static constexpr int length = pool_size / 5;
  static Real* part(int number) { return static_cast<Real*>(pool) + number * length; }

  Vectors(int rows, int columns, int width) : n(rows), m(columns), w(width) {}

  void keep() {
    int number = 0;
    for (const auto* one : {&a, &b, &c, &x, &y})
      std::copy(one->begin(), one->end(), part(number++));
  }

  std::vector<Real> a{part(0), part(1)}, b{part(1), part(2)}, c{part(2), part(3)},
      x{part(3), part(4)}, y{part(4), part(5)};
  int n, m, w;
};
#endif
