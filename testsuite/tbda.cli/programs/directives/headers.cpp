// What C++ adds to headers that need other words.
// inputs: 0 | 1 | 7
#include <cstdio>
#include <cstdlib>
#include <vector>

long seen[3001];

struct Witness {
  const int& counter;
  ~Witness() { seen[counter] += counter; }
};

template <class Cell>
void raise(std::vector<Cell>& cells) {
  // expect: (proved|guarded)
  for (std::size_t i{0}, size = cells.size(); i < size; ++i) cells[i] += i;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 3000;
  std::vector<long> cells(n);
  std::vector<int> others(n);
  raise(cells);
  raise(others);
  // expect: proved
  for (auto at = cells.begin(), end = cells.end(); at != end; ++at) *at += 2;  // NOLINT(*-convert)
  auto at = cells.begin();
  while (at != cells.end()) {
    *at *= 3;
    ++at;
  }
  // expect: proved
  for (int i = 0; i < 3e3; i++) seen[i] += i;
  int i = 0;
  // expect: declined
  while (i < n) {
    Witness witness{i};
    i++;
  }
  unsigned long all = 0;
  for (int k = 0; k < n; k++) all = all * 3 + cells[k] + others[k] + seen[k];
  std::printf("%lu\n", all);
}
