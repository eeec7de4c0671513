#include <cstdio>
#include <new>
#include <vector>

volatile int tbda_rescheduled_runs;

struct Point {
  double x, y;
};

__attribute__((noipa)) void halve(std::vector<std::vector<double>>& rows) {
  for (auto& row : rows)  // expect: on threads.*addresses inspected
    for (double& cell : row) cell = cell / 2 + 1;
}

__attribute__((noipa)) void pick(std::vector<Point>& to, const std::vector<Point>& from,
                                 const std::vector<int>& index) {
  for (std::size_t i = 0; i < to.size(); ++i)  // expect: on threads.*addresses inspected
    to[i] = from[index[i]];
}

__attribute__((noipa)) void pick_checked(std::vector<Point>& to, const std::vector<int>& index) {
  for (std::size_t i = 0; i < to.size(); ++i)  // expect: not on threads
    to[i].x = index.at(i);
}

struct Pinned {
  explicit Pinned(int from) noexcept : value(from) {}
  Pinned(const Pinned&) = delete;
  double value;
};

__attribute__((const, noipa)) Pinned pin(int value) noexcept { return Pinned(value); }

__attribute__((noipa)) void pin_all(Pinned* to, const long* index, int count) {
  for (int i = 0; i < count; ++i)  // expect: it calls pin
    new (to + index[i]) Pinned(pin(i));
}

int main() {
  std::vector<std::vector<double>> rows(50, std::vector<double>(9, 3));
  std::vector<Point> points(50);
  std::vector<Point> picked(50);
  std::vector<int> index(50);
  const auto show = [&](const char* name) {
    std::fprintf(stderr, "%s: %s\n", name, tbda_rescheduled_runs > 0 ? "threads" : "serial");
    for (int i = 0; i < 50; ++i) {
      std::printf("%a %a %a\n", rows[i][8], points[i].x, picked[i].y);
      points[i] = {1.0 * i, 2.0 * i}, index[i] = i * 7 % 50;
    }
    tbda_rescheduled_runs = 0;
  };
  show("start");
  halve(rows), show("halve");
  pick(picked, points, index), show("pick");
  pick(points, points, index), show("pick in place");
  pick_checked(points, index), show("checked");
}
