// Iterators and range-for are inductions, and algorithms and lambdas are followed.
// { dg-do run }
#include <algorithm>
#include <array>
#include <cstdio>
#include <iostream>
#include <list>
#include <vector>
int main() {
  std::vector<int> v(16);
  std::array<int, 16> w{};
  for (int& x : v)  // { dg-final { loop iterations=16; no carries any } }
    x = 1;
  for (auto at = v.begin(); at != v.end(); ++at)  // { dg-final { no carries any } }
    *at += 2;
  for (auto at = v.rbegin(); at != v.rend(); at++)  // { dg-final { no carries any } }
    *at += 2;
  const auto step = [&](int i) { w[i] = w[i - 2] + v[i]; };  // @step
  for (int i = 2; i < 16; i++)  // { dg-final { carries flow w; no carries anti } }
    step(i);
  std::vector<int> grown;
  for (int i = 0; i < 16; i++)  // { dg-final { carries flow } }
    grown.push_back(i);
  std::list<int> linked(v.begin(), v.end());
  for (int& x : linked)  // { dg-final { carries flow } }
    x = 0;
  for (int i = 0; i < 4; i++) {  // { dg-final { no carries any } }
    std::vector<int> scratch(v);
    std::sort(scratch.begin(), scratch.end());
    w[i] = scratch[i];
  }
  for (int i = 0; i < 4; i++)  // { dg-final { carries flow I/O } }
    std::cout << w[i + 12] << '\n';
}
