// Once an accessor is inlined, the members of a local aggregate may each be in a register.
// inputs: other
#include <cstdio>

constexpr int n = 3000;
int a[n];
inline int& at(int i) { return a[i]; }

struct Pair {
  int x, y;
};
Pair origin() { return {1, 2}; }

int main(int argc, char**) {
  struct {
    long total;
    int counts[16];
  } tally{};
  // expect: declined
  for (int i = 0; i < n; i++) {
    tally.total += at(i) + 1;
    tally.counts[i & 15]++;
  }
  struct {
    int last;
    int weights[4];
  } state{0, {1, 2, 3, 9}};
  if (argc > 1) a[7] = -1;
  // expect: declined .*state
  for (int i = 0; i < n; i++) {
    if (at(i) < 0) state.last = i;
    at(i) = state.last + state.weights[i & 3];
  }
  int point[2] = {0, argc + 4};
  // expect: proved.* firstprivate\(point\)
  for (int i = 0; i < n; i++) {
    point[0] = i;
    at(i) += point[0] * point[1];
  }
  int single[1];
  const int zero = argc / 9;
  // expect: proved.* private\(single\)
  for (int i = 0; i < n; i++) {
    single[zero] = i;
    at(i) += single[zero];
  }
  auto [x, y] = origin();
  // expect: declined
  for (int i = 0; i < n; i++) {
    x = i % 100;
    y = i / 100;
    at(i) += x * y;
  }
  union {
    int word;
    unsigned char bytes[4];
  };
  // expect: declined
  for (int i = 0; i < n; i++) {
    word = at(i);
    at(i) += bytes[i & 3];
  }
  std::printf("%ld %d %d %d\n", tally.total, tally.counts[5], a[1234], a[n - 1]);
}
