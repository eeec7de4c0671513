// Templates, members, lambdas, objects with constructors, and an exception.
#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace {

struct Counted {
  int value;
  explicit Counted(int initial) : value(initial) {}
  Counted(const Counted& other) : value(other.value + 1) {}
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is what is tested
[[gnu::noinline]] Counted doubled(Counted counted) { return Counted(2 * counted.value); }

template <class Value>
class Table {
 public:
  template <class Change>
  void update(const std::vector<int>& keys, Change change) {
#pragma tbda speculate(cells_)
    for (const int key : keys) cells_.at(key) = change(cells_[key / 2]);
  }

  void print() const {
    for (const Value cell : cells_) std::printf("%g\n", static_cast<double>(cell));
  }

 private:
  std::vector<Value> cells_ = std::vector<Value>(100, 1);
};

}  // namespace

int main() {
  std::vector<int> keys(400);
  for (int i = 0; i < 400; ++i) keys[i] = (i * 37 + 3) % 100;

  Table<int> whole;
  const int limit = 1000;
  whole.update(keys, [&](int old) {
    const Counted counted(old);
    const std::array<int, 2> choices{doubled(counted).value, limit};
    return std::min(choices[0], choices[1]) % 777;
  });
  whole.print();

  Table<float> fractions;
  keys[250] = 100;
  try {
    fractions.update(keys, [](float old) { return old / 3 + 1; });
  } catch (const std::out_of_range&) {
    std::puts("out of range");
  }
  fractions.print();
}
