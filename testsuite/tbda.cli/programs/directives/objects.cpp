// C++ that a parallel region would break.
// inputs: beyond
#include <cstdio>
#include <stdexcept>
#include <vector>

constexpr long triangle(int n) {
  long sum = 0;
  // expect: declined .*constexpr
  for (int i = 0; i < n; i++) sum += i;
  return sum;
}
static_assert(triangle(3) == 3);

struct Counted {
  struct Place {
    int at;
    int operator*() const { return at; }
    void operator++() { ++at; }
    bool operator!=(Place other) const { return at != other.at; }
  };
  Place begin() const { return {0}; }
  Place end() const { return {3000}; }
};

struct Owner {
  int* owned = new int;
  int pair[2];
  ~Owner() { delete owned; }
};

int main(int argc, char**) {
  std::vector<int> values(3000), others(3000);
  // expect: declined
  for (int i : Counted{}) values[i] = i;
  Owner owner;
  // expect: declined
  for (int i = 0; i < 3000; i++) {
    owner.pair[i % 2] = i;
    values[i] += owner.pair[i % 2];
  }
  // expect: proved
  for (std::size_t i = 0; i < values.size(); i++) others[i] = values[i] * 2;
  try {
    // expect: declined
    for (int i = 0; i < 2999 + argc; i++) values.at(i) += 1;
  } catch (const std::out_of_range&) {
    std::puts("out of range");
  }
  std::printf("%ld %d %d\n", triangle(3000 + argc), values[2999], others[5]);
}
