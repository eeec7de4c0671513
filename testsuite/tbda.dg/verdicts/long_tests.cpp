// However many accessors a bound or a step passes through, the loop is counted.
// { dg-do run }
#include <vector>

using Row = std::vector<double>;
using Plane = std::vector<Row>;

int main() {
  std::vector<Plane> grid(2, Plane(3, Row(50)));
  for (std::size_t j = 0; j < grid[1][2].size(); ++j)  // { dg-final { loop verdict=parallel } }
    grid[1][2][j] += 1;

  Row& row = grid[0][0];
  for (auto at = row.rbegin(); at != row.rend(); ++at)  // { dg-final { loop verdict=parallel } }
    *at += 1;

  for (std::size_t j = 0; j < 50; j += grid[1].size())  // { dg-final { loop verdict=parallel } }
    row[j] = 0;

  for (std::size_t j = 0; grid[1][2][j] < 2; ++j)  // { dg-final { loop verdict!=parallel } }
    grid[1][2][40] = 2;
}
