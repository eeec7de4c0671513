// Pointers that pass through virtual calls, tables and containers. inputs: same
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

constexpr int size = 2000;

struct Fields {
  std::string name;
  int* at;
  double* from;
  double* to;
};

struct Named {
  virtual ~Named() = default;
  virtual int id() const { return 1; }
};

struct Step {
  virtual ~Step() = default;
  virtual void run(Fields& fields) const = 0;
};

struct Gather final : Step {
  void run(Fields& f) const override {
    // expect: proved
    for (int i = 0; i < size; i++) f.to[i] = f.from[f.at[i]] + 1;
  }
};

// The table of its second base holds a thunk.
struct Second {
  virtual ~Second() = default;
  virtual void copy(double* to, const double* from, const int* at) const = 0;
};

struct Both final : Named, Second {
  void copy(double* to, const double* from, const int* at) const override {
    // expect: declined.*do not overlap
    for (int i = 0; i < size; i++) to[i] = from[at[i]] + 2;
  }
};

static void swapped(double* to, const double* from, const int* at) {
  // expect: guarded.*(to != .long.from|from != .long.to)
  for (int i = 0; i < size; i++) to[i] = from[at[i]] + 3;
}

static void from_table(double* to, const double* from, const int* at) {
  // expect: declined.*do not overlap
  for (int i = 0; i < size; i++) to[i] = from[at[i]] + 4;
}

struct Entry {
  const char* name;
  void (*run)(double*, const double*, const int*);
};
const Entry table[] = {{"none", nullptr}, {"gather", from_table}};

void through_data(std::vector<double>& y, const std::vector<double>& x,
                  const std::vector<int>& at) {
  double* to = y.data();
  const double* from = x.data();
  // expect: guarded.*(to != .long.from|from != .long.to)
  for (int i = 0; i < size; i++) to[i] = from[at[i]] + 5;
}

void rows(std::vector<std::vector<double>>& grid) {
  // expect: proved
  for (std::size_t i = 1; i < grid.size(); i++)
    for (std::size_t k = 1; k < grid[i].size(); k++) grid[i][k] += grid[i][k - 1] / 2;
}

void rows_above(std::vector<std::vector<double>>& grid, const std::vector<int>& at) {
  // expect: declined.*element of grid
  for (std::size_t i = 0; i < grid.size(); i++)
    for (std::size_t k = 1; k < grid[i].size(); k++) grid[i][k] += grid[at[i]][k - 1] / 2;
}

template <class T>
static T* make() {
  return static_cast<T*>(std::calloc(size + 1, sizeof(T)));
}

int main(int argc, char** argv) {
  const bool same = argc > 1;
  Fields f{argv[0], make<int>(), make<double>(), make<double>()};
  f.name += "'s fields";
  std::vector<int> at(size);
  std::vector<int> own(size);
  for (int i = 0, last = 0; i < size; last = i++) {
    f.at[i] = at[i] = last;
    own[i] = same ? last : i;
  }
  const Gather gather;
  const Step* volatile step = &gather;
  step->run(f);

  auto* a = make<double>();
  auto* b = make<double>();
  const Both both;
  const Second* volatile second = &both;
  both.copy(a, b, f.at);
  if (same) second->copy(a + 1, a, f.at);
  from_table(a, b, f.at);
  if (same) table[argc - 1].run(a + 1, a, f.at);
  for (int turn = 0; turn < 2; turn++) {
    swapped(a, same ? a : b, f.at);
    std::swap(a, b);
  }

  std::vector<double> x(size);
  std::vector<double> y(size);
  through_data(y, same ? y : x, at);
  std::vector<std::vector<double>> grid(50, std::vector<double>(40, 1));
  rows(grid);
  rows_above(grid, own);
  double sum = 0;
  for (int i = 0; i < size; i++)
    sum = sum * 0.999 + f.to[i] + a[i] + b[i] + y[i] + grid[i / 40][i % 40];
  std::printf("%.17g\n", sum);
  for (void* memory : std::initializer_list<void*>{f.at, f.from, f.to, a, b}) std::free(memory);
}
