// Sums into arrays that only an accessor reaches. All terms are whole, so that no order rounds.
// inputs: 0 1 0 | 1 1 0 | 5000 -1 0 | 40 9001 0 | 3000 1 1
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int places = 400000;

class Mesh {
 public:
  struct Cell {
    double sum, weight;
  };
  explicit Mesh(int size) : force_(size), mass_(size), cells_(size, Cell{0, 2}), counts_(size) {}
  double& force(int n) { return force_[n]; }
  float& mass(int n) { return mass_[n]; }
  Cell& cell(int n) { return cells_[n]; }
  long& count(int n) { return counts_[n]; }

 private:
  std::vector<double> force_;
  std::vector<float> mass_;
  std::vector<Cell> cells_;
  std::vector<long> counts_;
};

struct View {
  double& at(int n) const { return data[n]; }
  double* data;
};

static int node[5000];

static int term(int i) {
  int sum = 0;
  for (int k = 0; k < 6; k++) sum += (i + k) & 3;
  return sum;
}

static void two_types(Mesh& mesh, int n) {
  // expect: proved
  for (int i = 0; i < n; i++) {
    mesh.force(node[i]) += term(i);
    mesh.force(node[i] + 1) -= 2;
    mesh.mass(node[i])++;
  }
}

template <class Grid>
static void beside_a_member(Grid& mesh, int n) {
  // expect: proved
  for (int i = 0; i < n; i++) mesh.cell(node[i]).sum += term(i) * mesh.cell(node[i] + 1).weight;
}

// With the last input, `from` is the array that the loop adds to.
void may_overlap(View to, const double* from, int n) {
  // expect: guarded
  for (int i = 0; i < n; i++) to.at(i / 2 + 1) += term(i) + (from[i / 2] > 0);
}

// Only `atomic` lets it see that.
static void reads_its_own_sum(Mesh& mesh, int n) {
  // expect: proved
  for (int i = 0; i < n; i++) {
    mesh.cell(i).sum += term(i) * term(i + 1);
    mesh.cell(node[i]).weight += mesh.cell(i).sum;
  }
}

static void no_window_serves(Mesh& mesh, int n) {
  // expect: declined .*atomic
  for (int i = 0; i < n; i++) ++mesh.force(node[i] + (i & 1));
  // expect: declined .*atomic
  for (int i = 0; i < n; i++) mesh.count(node[i]) += i;
  // expect: declined
  for (int i = 0; i < n; i++) {
    mesh.force(node[i]) += i;
    if (node[i] < 0) std::printf("%g\n", mesh.force(0)), std::abort();
  }
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 3000;
  const int stride = argc > 1 ? std::atoi(argv[2]) : 1;
  const int size = stride > 1 ? places : 5002;
  for (int i = 0; i < n; i++) node[i] = stride < 0 ? (n - i) / 2 : i / 2 * stride + i % 2;
  Mesh mesh(size);
  std::vector<double> sums(5002), terms(5002);
  two_types(mesh, n);
  Mesh other(size);  // the threads have kept their windows on the first
  two_types(other, n / 2);
  two_types(mesh, n);
  beside_a_member(mesh, n);
  may_overlap({sums.data()}, argc > 1 && *argv[3] == '1' ? sums.data() : terms.data(), n);
  reads_its_own_sum(mesh, n);
  no_window_serves(mesh, n);
  unsigned long hash = 0;
  for (int k = 0; k < size; k++) {
    const double all = mesh.force(k) + 3 * mesh.mass(k) + 5 * mesh.cell(k).sum +
                       7 * mesh.cell(k).weight + 11 * mesh.count(k) + 13 * sums[k % 5002] +
                       17 * other.force(k);
    hash = hash * 31 + static_cast<long>(all);
  }
  std::printf("%lu\n", hash);
}
