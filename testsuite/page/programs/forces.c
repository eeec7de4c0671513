// A hot loop that needs more than its directive. The tests name its line.
// Only its callee spells the member `mass`.

struct mesh {
  double force[100], mass[100];
  int node[2000];
} all;

static double mass_of(const struct mesh* of, int node) { return of->mass[node]; }

void add_forces(struct mesh* mesh, int n) {
  for (int i = 0; i < n; i++) {
    double x = i + mass_of(mesh, i % 100);
    for (int step = 0; step < 100; step++) x = x / 2 + 1 / (x + 1);
    mesh->force[mesh->node[i]] += x;
  }
}

int main(void) {
  for (int i = 0; i < 2000; i++) all.node[i] = i % 100;
  add_forces(&all, 2000);
}
