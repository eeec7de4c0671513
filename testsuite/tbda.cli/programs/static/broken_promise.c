double x[101];

void copy(double* restrict to, const double* restrict from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

int main(void) { copy(x + 1, x, 100); }
