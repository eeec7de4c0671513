// Many writes with different strides go to one array, which cuts its dataflow into many pieces.
unsigned A[512], B[512];
int main(void) {
  unsigned s = 0;
  for (int i0 = 1; i0 < 9; i0 += 1) {
    for (int i1 = 0; i1 < 7; i1 += 2) {
      for (int i2 = 2; i2 < 40; i2 += 1) {
        if (i2 >= 3) {
          s += B[1 * i0 + 2 * i1 + 1 * i2 + 255];
        }
        if (i1 >= 3) {
          A[1 * i0 + -1 * i1 + -1 * i2 + 258] = 9;
        }
        s += A[1 * i0 + -1 * i1 + 1 * i2 + 255];
      }
      A[1 * i0 + 1 * i1 + 254] = 13;
    }
    for (int i1 = 0; i1 < 9; i1 += 2) {
      for (int i2 = 2; i2 < 40; i2 += 1) {
        if (i1 >= 3) {
          A[1 * i0 + 1 * i1 + 0 * i2 + 257] = 18;
        }
        A[0 * i0 + 1 * i1 + 1 * i2 + 256] = 20;
      }
      if (i0 >= 3) {
        s += A[0 * i0 + 1 * i1 + 257];
      }
      for (int i2 = 0; i2 < 9; i2 += 2) {
        if (i1 >= 3) {
          A[1 * i0 + 2 * i1 + 2 * i2 + 254] = 27;
        }
        if (i1 >= 3) {
          s += A[0 * i0 + 1 * i1 + 1 * i2 + 257];
        }
        if (i1 >= 3) {
          A[2 * i0 + 1 * i1 + -1 * i2 + 258] = 33;
        }
      }
    }
  }
  return s == 1;
}
