// Members, containers and exceptions behind calls.
// inputs: 0 | 7
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

class Mesh {
 public:
  explicit Mesh(int cells) : position_(cells + 4, 2), volume_(cells), load_(64), corner_(cells) {
    for (int cell = 0; cell < cells; cell++) corner_[cell] = cell / 2;
    weight_ = std::make_unique<long[]>(cells + 4);
  }

  long size_of(int cell) const {
    long size = 0;
    for (int k = 0; k < 4; k++) size += position_[corner_[cell] + k] * (cell + k);
    return size;
  }

  long weight_of(int cell) const {
    long weight = 1;
    for (int k = 0; k < 4; k++) weight += weight_[corner_[cell] + k];
    return weight;
  }

  void update() {
    const int cells = volume_.size();
    // expect: proved
    for (int cell = 0; cell < cells; cell++) volume_[cell] = size_of(cell);
    // expect: proved
    for (int cell = 0; cell < cells; cell++) volume_[cell] *= weight_of(cell);
    // expect: proved
    for (int cell = 0; cell < cells; cell++) {
      long share = 0;
      for (int k = 0; k < 20; k++) share += size_of(cell) + k;
      load_[cell * 7 % 64] += share;
    }
  }

  long checked(int cell) const {
    for (int k = 0; k < 4; k++)
      if (size_of(cell) + k == limit_) throw std::range_error("too large");
    return volume_[cell];
  }

  unsigned long digest() const {
    unsigned long digest = 0;
    for (const long value : volume_) digest = digest * 31 + value;
    for (const long value : load_) digest = digest * 31 + value;
    return digest;
  }

  long limit_ = -1;

 private:
  std::vector<long> position_, volume_, load_;
  std::vector<int> corner_;
  std::unique_ptr<long[]> weight_;
};

template <class Derived>
struct Shape {
  long area = 0;
  void grow(int by) {
    for (int k = 0; k < 20; k++) static_cast<Derived*>(this)->side = by + k;
    area = static_cast<Derived*>(this)->side;
  }
};
struct Square : Shape<Square> {
  long side = 0;
};

static long copies[4000];

static void measure(Shape<Square>& shape) {
  // expect: declined.*more of shape than a copy would hold
  for (int i = 0; i < 4000; i++) {
    shape.grow(i);
    copies[i] = shape.area;
  }
}

int main(int argc, char** argv) {
  const int cells = argc > 1 ? std::atoi(argv[1]) : 4000;
  Mesh mesh(cells);
  mesh.update();
  Square square;
  measure(square);
  if (argc > 1) mesh.limit_ = 20;
  try {
    // expect: only the run shows.*may throw an exception
    for (int cell = 0; cell < cells; cell++) copies[cell] = mesh.checked(cell);
  } catch (const std::range_error&) {
    std::printf("caught\n");
  }
  std::printf("%lu %ld\n", mesh.digest(), copies[3]);
}
