// Ways in which a pointer travels in disguise, so that two arrays turn out to be one.
// inputs: same
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 2000 };
int previous[N];
double a[N], b[N], c[N], d[N], e[N], f[N], spare[N];

struct Record {
  int id;
  double weight, age;
  double* values;
};

static void swap_bytes(unsigned char* one, unsigned char* other, size_t size) {
  for (size_t k = 0; k < size; k++) {
    const int kept = one[k];
    one[k] = other[k], other[k] = kept;
  }
}

static void copy_halves(char* to, const char* from) {
  for (int k = 0; k < 8; k += 4) {
    uint32_t half;
    memcpy(&half, from + k, 4), memcpy(to + k, &half, 4);
  }
}

static void by_bytes(double* y, const double* x) {
  // expect: (declined|guarded)
  for (int i = 0; i < N; i++) y[i] = x[previous[i]] + sin(i);
}

static void by_halves(double* y, const double* x) {
  // expect: (declined|guarded)
  for (int i = 0; i < N; i++) y[i] = x[previous[i]] + sin(i);
}

static void by_file(double* y, const double* x) {
  // expect: (declined|guarded)
  for (int i = 0; i < N; i++) y[i] = x[previous[i]] + sin(i);
}

static void by_text(double* y, const double* x) {
  // expect: (declined|guarded)
  for (int i = 0; i < N; i++) y[i] = x[previous[i]] + sin(i);
}

static void by_tail(double* y, const double* x) {
  // expect: (declined|guarded)
  for (int i = 0; i < N; i++) y[i] = x[previous[i]] + sin(i);
}

static void in_plain_sight(double* y, const double* x) {
  // expect: proved
  for (int i = 0; i < N; i++) y[i] = x[previous[i]] + sin(i);
}

int main(int argc, char** argv) {
  for (int i = 1; i < N; i++) previous[i] = i - 1;
  double *first = a, *second = spare;
  if (argc > 1) swap_bytes((unsigned char*)&first, (unsigned char*)&second, sizeof first);
  by_bytes(a, second);

  double *source = b, *target = spare;
  if (argc > 1) copy_halves((char*)&target, (char*)&source);
  by_halves(b, target);

  struct Record saved = {.values = argc > 1 ? c : spare}, loaded;
  FILE* file = tmpfile();
  fwrite(&saved, sizeof saved, 1, file), rewind(file), fread(&loaded, sizeof loaded, 1, file);
  by_file(c, loaded.values);

  char text[40];
  void* scanned;
  sprintf(text, "%p", (void*)(argc > 1 ? d : spare)), sscanf(text, "%p", &scanned);
  by_text(d, scanned);

  struct Record whole = {.values = e}, tail = {.values = spare};
  if (argc > 1) memcpy(&tail.weight, &whole.weight, sizeof tail - offsetof(struct Record, weight));
  by_tail(e, tail.values);

  in_plain_sight(f, spare);
  printf("%g %g %g %g %g %g\n", a[N - 1], b[N - 1], c[N - 1], d[N - 1], e[N - 1], f[N - 1]);
}
