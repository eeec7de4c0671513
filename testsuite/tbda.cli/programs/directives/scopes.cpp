// Names and types of C++ that mean something else in a clause than in the loop.
// NOLINTBEGIN(modernize-loop-convert,misc-unconventional-assign-operator)
#include <cmath>
#include <cstdio>

constexpr int n = 3000;
int a[n], columns = 4, counts[100000];

int scratch[2], storage[2];
inline int& slot(int k) { return scratch[k - 1]; }
auto& alias = storage;

void other_names() {
  // expect: declined .*callee names scratch
  for (int i = 0; i < n; i++) {
    slot(1) = i;
    a[i] = scratch[0];
  }
  // expect: declined .*pointer reaches storage
  for (int i = 0; i < n; i++) {
    alias[0] = i;
    a[i] += alias[0];
  }
}

namespace {
long gamma;  // the C library has a function of this name
void in_unnamed_namespace() {
  // expect: proved.*reduction\(\+:gamma\)
  for (int i = 0; i < n; i++) gamma += a[i];
  std::printf("%ld\n", gamma);
}
}  // namespace

void add_rows(long* __restrict sums) {
  // expect: guarded.*sums\[0: ::columns\]
  for (int i = 0; i < n; i++)
    for (int j = 0; j < columns; j++) sums[j] += a[i];
}

struct Merged {
  int x, y;
  void operator=(Merged other) { y += other.y; }
};
struct Base {
  int value;
};
struct Derived : Base {
} objects[n];

void classes(const Base* end) {
  static Merged merged{1, 5};
  // expect: declined .*more than its bytes
  for (int i = 0; i < n; i++) {
    merged.x = i;
    a[i] += merged.x * merged.y;
  }
  auto square = [kept = 0](int i) mutable { return kept = i, kept * kept; };
  // expect: declined .*more than its bytes
  for (int i = 0; i < n; i++) a[i] += square(i);
  auto copy = square;
  // expect: declined .*canonical
  for (Derived* object = objects; object != end; object++) object->value = 1;
  std::printf("%d %d\n", merged.y, copy(2));
}

struct Initialised {
  int length = n;
  long sum = [this] {
    long total = 0;
    // expect: declined .*default value
    for (int i = 0; i < length; i++) total += a[i];
    return total;
  }();
};

long lambdas(int length) {
  constexpr auto constant = [factor = 2](int count) {
    long total = 0;
    // expect: declined .*constexpr
    for (int i = 0; i < count; i++) total += i * factor;
    return total;
  };
  static_assert(constant(3) == 6);
  [=] {
    // expect: proved
    for (int i = 0; i < length; i++) a[i] += i;
  }();
  return constant(length);
}

template <bool up>
void count() {
  // expect: declined .*another instance
  for (int i = 0; i < n; i++) {
    if constexpr (up)
      (counts)[a[i] & 7] += 2;
    else
      (counts)[a[i] & 7] -= 1;
  }
}

inline int next(int& calls) { return calls++, 1; }

int headers(int row) {
  static int rows[2][n];
  int calls = 0;
  // expect: declined .*side effect
  for (int& x : rows[row++]) x = 2;
  // expect: declined .*side effect
  for (int i = 0; i < n; i += next(calls)) a[i] += 1;
  return row + calls;
}

int main(int argc, char**) {
  long sums[4] = {};
  other_names();
  in_unnamed_namespace();
  add_rows(sums);
  classes(objects + n);
  count<true>();
  count<false>();
  // expect: declined
  for (int i = 0; i < n; i++)
    if (a[i] >= 0) [[likely]]
      (counts)[a[i] & 7]++;
  std::printf("%ld %ld %d ", sums[3], Initialised().sum, counts[0]);
  std::printf("%ld ", lambdas(n + 1 - argc));
  std::printf("%d %d\n", headers(argc - 1), a[77]);
}
// NOLINTEND(modernize-loop-convert,misc-unconventional-assign-operator)
