double a[1000], b[1000], cells[9][9];
static void copy(double* to, double* from) {
  for (int i = 0; i < 100; i++) to[i] = from[i];
}
int main(void) {
  for (int i = 3; i < 1000; i++) {
    b[i] = a[i - 3];
    a[i] = b[i] + 1;
  }
  for (int row = 0; row < 9; row++)
    for (int column = 0; column < 9; column++) cells[row][column] = row;
  copy(a, b);
}
