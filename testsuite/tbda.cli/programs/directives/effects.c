// A clause, a store or a header that touches more than the loop's text shows.
// inputs: other
#include <stdio.h>
#include <string.h>

#define N 3000
#define REPEAT(j, n) for (int j = 0; j < (n); j++)

int a[N], work[N + 2], counts[100000], grid[20][108];
struct {
  int factor;
  double values[N];
} record;
struct {
  unsigned odd : 1, failed : 1;
} status;
struct Stride {
  unsigned char skip;
};

void rest_of_array(int* out, int n) {
  // expect: guarded.*lastprivate\(work\)
  for (int i = 0; i < n; i++) {
    work[0] = i;
    work[1] = i + 1;
    out[i] = work[0] * work[1];
  }
}

void other_member(double* out, int n) {
  // expect: declined .*another member of record
  for (int i = 0; i < n; i++) {
    record.factor = i;
    out[i] = record.factor;
  }
}

void stride_behind_pointer(struct Stride* stride, int n) {
  // expect: guarded
  for (int i = 0; i < n; i += stride->skip + 1) a[i] += i;
}

void shifted(unsigned* middle, int n) {
  // expect: guarded.*n <= 2048
  for (int i = 0; i < n; i++) middle[(i << 20) >> 20] = i;
}

int nested_copies(int rows, int columns, int distance) {
  int i;
  // expect: guarded.*parallel for
  for (i = 0; i < rows; i++)
    // expect: guarded.*simd
    for (int j = 0; j < columns; j++) grid[i][j + distance] = grid[i][j] + 1;
  return i;
}

int varying(int n) {
  struct {
    int values[n];
    int offset;
  } local;
  local.offset = 3;
  // expect: declined .*size varies
  for (int i = 0; i < n; i++) local.values[i] = i + local.offset;
  return local.values[n - 1];
}

int main(int argc, char** argv) {
  static unsigned ring[4096];
  struct Stride stride = {0};
  char text[8], *comma = 0;
  rest_of_array(argc > 1 ? work + 2 : a, N);
  other_member(record.values, N);
  stride_behind_pointer(argc > 1 ? 0 : &stride, argc > 1 ? 0 : N);
  shifted(ring + 2048, argc > 1 ? 90000 : 2000);
  if (argc > 1) a[7] = -1;
  // expect: declined .*bit-fields of status
  for (int i = 0; i < N; i++) {
    status.odd = i & 1;
    if (a[i] < 0) status.failed = 1;
    a[i] += status.odd;
  }
  // expect: declined .*address of text
  for (int i = 0; i < N; i++) {
    memcpy(text, "12,345", 7);
    comma = memchr(text, ',', 7);
    a[i] += !comma;
  }
  // expect: declined
  for (int i = 0; i < N; i++) {
    REPEAT(j, 2)(counts)[a[i] & 7]++;
  }
  printf("%d %d %d ", nested_copies(20, 100, 8), varying(N), counts[0]);
  printf("%d %g %u %d %d %d\n", work[79], record.values[77], ring[2050], status.failed,
         (int)(comma - text), grid[5][99]);
}
