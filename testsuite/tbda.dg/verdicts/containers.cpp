// { dg-do run }
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <list>
#include <numeric>
#include <random>
#include <vector>
static void add_to(double& sum, const std::vector<double>& v) {
  for (double x : v) sum += x;                       // { dg-final { loop verdict=parallel; var sum class=reduction operator=+ fits_clause=true } }
}
int main() {
  std::vector<double> v(40), w;
  for (std::size_t i = 0; i < v.size(); ++i)         // { dg-final { loop verdict=parallel; var v class=shared } }
    v[i] = i * 7 % 40;
  double high = 0, low = 99, sum = 0;
  for (auto it = v.begin(); it != v.end(); ++it) {   // { dg-final { loop verdict=parallel; var high operator=max; var low operator=min } }
    high = std::max(high, *it);
    low = std::min(*it * 2, low);
  }
  for (int i = 0; i < std::min<int>(30, v.size()); ++i) {  // { dg-final { loop verdict=parallel } }
    std::vector<double> row(4, v[i]);
    v[i] = std::accumulate(row.begin(), row.end(), 0.0);
  }
  for (std::size_t i = 1; i < v.size(); ++i)         // { dg-final { loop verdict=sequential } }
    v[i] = std::max(v[i], v[i - 1]);
  for (double x : v) w.push_back(x);                 // { dg-final { loop verdict=sequential } }
  std::list<int> list(10);
  for (int& x : list) x = 1;                         // { dg-final { loop verdict=sequential } }
  std::minstd_rand random;
  for (double& x : w) x = random();                  // { dg-final { loop verdict=sequential } }
  for (int i = 0; i < 3; ++i) std::cout << i;        // { dg-final { loop verdict=sequential } }
  add_to(sum, v);
  std::cout << high << ' ' << low << ' ' << sum << ' ' << w[3] << '\n';
}
