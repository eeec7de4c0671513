// C++: an access through the standard library is reported at the user's line.
// { dg-do run }
#include <cstdio>
#include <vector>
int main() {
  std::vector<int> v(100, 1);
  for (std::size_t i = 2; i < v.size(); i++)  // @loop { dg-final { loop iterations=98 } }
    v[i] = v[i - 2] + 1;  // { dg-final { flow from=here carrier=loop distances=2 count=96 } }
  std::printf("%d\n", v[99]);
}
