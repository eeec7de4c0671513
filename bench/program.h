// What the benchmark programs share. Each is run as `PROGRAM DATA STEPS`, two factors by which to
// scale its usual input, and prints a checksum.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/// The side of a cube in `dimensions` that has DATA times the volume of the usual one.
static inline int scaled_side(char** argv, int usual, int dimensions) {
  return lround(usual * pow(atof(argv[1]), 1.0 / dimensions));
}

static inline int scaled_steps(char** argv, int usual) { return lround(usual * atof(argv[2])); }

/// Scatters consecutive numbers over all 32 bits.
static inline uint32_t scramble(uint64_t number) {
  number = (number + 1) * 0x9e3779b97f4a7c15;
  return (number ^ number >> 29) * 0xd6e8feb86659fd93 >> 32;
}

/// An array of numbers between 0 and 1.
static inline void* new_numbers(long count) {
  double* numbers = malloc(count * sizeof *numbers);
  for (long i = 0; i < count; i++) numbers[i] = (i * 37 & 1023) / 1024.0;
  return numbers;
}

static inline void print_sum(const void* array, long count) {
  const double* numbers = array;
  double sum = 0;
  for (long i = 0; i < count; i++) sum += numbers[i];
  printf("%.9g\n", sum);
}
