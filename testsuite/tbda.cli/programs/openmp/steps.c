// Its loops and edges are the same with and without -fopenmp.
enum { n = 300 };
static double now[n], next[n], table[n][8];

static void fill(int row) {
  for (int j = 1; j < 8; j++) table[row][j] = table[row][j - 1] + now[row];
}

static void fill_all(void) {
#pragma omp for schedule(static, 7)
  for (int i = 0; i < n; i++) fill(i);
}

int main(void) {
  for (int step = 0; step < 5; step++) {
#pragma omp parallel for num_threads(3)
    for (int i = 1; i < n - 1; i++) next[i] = now[i - 1] + now[i + 1] + 1;
#pragma omp parallel
    {
      for (int pass = 0; pass < 2; pass++) {
#pragma omp for
        for (int i = 0; i < n - 100; i++) now[i + 100] = next[i] + now[i];
      }
      fill_all();
    }
  }
}
