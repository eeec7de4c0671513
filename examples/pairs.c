// The distances between all pairs of some points, packed into a triangle.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { most = 5000, dimensions = 32 };

static float points[most][dimensions];
static float packed[most * (most - 1) / 2];

static float distance(const float* a, const float* b) {
  float sum = 0;
  for (int d = 0; d < dimensions; d++) sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sqrtf(sum);
}

static float measure(int n) {
  float widest = 0;
  int next = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      packed[next] = distance(points[i], points[j]);
      widest = fmaxf(widest, packed[next]);
      next++;
    }
  }
  return widest;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : most;
  if (n < 2 || n > most) {
    fprintf(stderr, "give a number of points from 2 to %d\n", most);
    return 2;
  }
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < dimensions; d++) points[i][d] = sinf(i * dimensions + d);
  }
  const float widest = measure(n);
  printf("widest %.4f, last %.4f\n", widest, packed[n * (n - 1) / 2 - 1]);
}
