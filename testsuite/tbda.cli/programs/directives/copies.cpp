// Sums in vectors and in structures, and the instances of a template. inputs: few
#include <cstdio>
#include <vector>

constexpr int size = 3000;

struct Pair {
  long x;
  long y;
  Pair& operator+=(const Pair& other) {
    x += other.x;
    y += other.y;
    return *this;
  }
};

class Mesh {
 public:
  void scatter(const std::vector<int>& node) {
    // expect: guarded.*parallel for
    for (int i = 0; i < size; i++)
      for (int k = 0; k < 8; k++) force_[node[(i + k) % size]] += Pair{i, k};
  }

  void scatter_by_another_name(const std::vector<int>& node) {
    std::vector<Pair>& same = force_;
    for (int i = 0; i < size; i++) {
      for (int k = 0; k < 8; k++) force_[node[(i + k) % size]] += Pair{i, k};
      same[node[i]] += Pair{1, 1};
    }
  }

  Pair total() const {
    Pair sum{1, 2};
    // expect: proved
    for (int i = 0; i < size; i++) sum += force_[i % 500];
    return sum;
  }

 private:
  std::vector<Pair> force_ = std::vector<Pair>(500);
};

template <bool Counts>
long advance(std::vector<long>& values, int n) {
  long total = 3;
  // expect: proved.*reduction.*total
  for (int i = 0; i < n; i++) {
    values[i] = values[i] * 3 + i;
    if (Counts) total += values[i];
  }
  return total;
}

int main(int argc, char** /*argv*/) {
  std::vector<int> node(size);
  std::vector<long> values(size);
  int seed = 1;
  for (int& one : node) one = seed = (seed * 13 + 7) % (argc > 1 ? 3 : 499);
  Mesh mesh;
  mesh.scatter(node);
  mesh.scatter_by_another_name(node);
  const long first = advance<false>(values, size);
  std::printf("%ld %ld %ld %ld\n", mesh.total().x, mesh.total().y, first,
              advance<true>(values, size));
}
