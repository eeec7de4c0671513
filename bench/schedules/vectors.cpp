// The kernels on a matrix class around a std::vector.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

class Matrix {
 public:
  explicit Matrix(std::size_t side) : side_(side), elements_(side * side) {}
  double& operator()(std::size_t row, std::size_t column) {
    return elements_[row * side_ + column];
  }

 private:
  std::size_t side_;
  std::vector<double> elements_;
};

#define MATRIX(name) Matrix&(name)
#define AT(name, row, column) (name)(row, column)

#include "bench/schedules/kernels.h"

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1;
  Matrix a(n);
  Matrix b(n);
  Matrix c(n);
  run_kernels(n, a, b, c);
}
