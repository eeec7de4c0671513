// What macros, templates and operators hide from the loop's text, or folding from its code.
#include <cstdio>

constexpr bool checks = false;
#define CHECK(condition) \
  if constexpr (checks)  \
    if (!(condition)) return;
#define MASKED n & 0xffff  // NOLINT(bugprone-macro-parentheses)
#define STEP(i) \
  { to[i] = from[i] + 1; }

int cells[3000], others[3000];

struct Limit {
  int value;
};
inline bool operator<(int i, Limit limit) { return i < limit.value; }

struct Pair {
  int* to;
  int* from;
};

struct Money {
  int cents;
  void operator+=(Money other) { cents += other.cents; }
};

template <class Value>
Value total(const Value* values) {
  Value sum{};
  // expect: declined .*unused instance
  for (int i = 0; i < 3000; i++) sum += values[i];
  return sum;
}
inline Money unused_total(const Money* values) { return total(values); }

template <class Value>
Value small_total(const Value* values) {
  Value sum{};
  if (__is_class(Value)) return sum;
  // expect: declined .*unused instance
  for (int i = 0; i < 3000; i++) sum += values[i];
  return sum;
}

template <class... Arrays>
void add_all(int* to, Arrays*... from) {
  // No test could name these pointers, but the only call shows them apart.
  // expect: proved
  for (int i = 0; i < 3000; i++) to[i] = (from[i] + ...);
}

void headers(int n) {
  const double span = 3000;
  // expect: declined .*real number
  for (int i = 0; i < span; i++) cells[i] += i;
  // expect: declined .*canonical
  for (int i = 0; i < MASKED; i++) cells[i] += i;
  // expect: declined .*canonical
  for (int i = 0; i < n + 0 * i; i++) cells[i] += i;
  // expect: declined .*operator
  for (int i = 0; i < Limit{n}; i++) cells[i] += i;
  // expect: declined .*discards
  for (int i = 0; i < n; i++) {
    cells[i] += i;
    CHECK(cells[i] >= 0)
  }
}

// clang-format off
int extents(int* to, const int* from, int n) {
  int i;
  // expect: declined .*serial copy
  for (i = 0; i < n; i++) STEP(i)
  int first;
  first = i;
  // expect: guarded
  for (i = 0; i < n; i++) if (from[i] >= 0) [[likely]] { to[i] = from[i] + 1; }
  int second;
  second = i;
  // expect: declined .*serial copy
  for (i = 0; i < n; i++) to[i] = from[i] + __COUNTER__;
  return first + second + i + __COUNTER__;
}
// clang-format on

#define to (pair->to)
void undefined_later(Pair* pair) {
  // A test could not spell the member, but the only call shows them apart.
  // expect: proved
  for (int i = 0; i < 3000; i++) to[i] = pair->from[i] + 1;
}
#undef to

int main() {
  Pair pair{others, cells};
  headers(3000);
  const Money price{1};
  std::printf("%d %d ", small_total(&price).cents, small_total(cells));
  add_all(others, cells, cells);
  undefined_later(&pair);
  std::printf("%d", extents(others, cells, 3000));
  std::printf(" %d\n", total(others));
}
