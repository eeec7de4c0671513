// A loop for each kind of evidence, and a nest whose loops have different static edges.
// The tests name its lines.
struct mesh {
  double force[64], mass[64];
} mesh;
double a[64], b[64], grid[16][16];

void clear(struct mesh* m) {
  for (int i = 0; i < 64; i++) m->force[i] = 0;
}

void shift(int n, int k) {
  for (int i = 0; i < n; i++) a[i + k] = a[i] + 1;
}

static void mark(int i) { b[i] = 1; }
void (*visitor)(int) = mark;

void visit(void) {
  for (int i = 0; i < 32; i++) visitor(i);
}

void sweep(double* to, double* from) {
  for (int row = 1; row < 16; row++) {
    for (int column = 0; column < 16; column++) grid[row][column] = grid[row - 1][column];
  }
  for (int i = 0; i < 40; i++) to[i] = from[i];
}

void scatter(void) {
  for (int i = 0; i < 20; i++) {
    if (mesh.mass[i] > 0) a[0] = i;
  }
}

int main(void) {
  clear(&mesh);
  shift(8, 8);
  visit();
  sweep(a, b);
  scatter();
}
