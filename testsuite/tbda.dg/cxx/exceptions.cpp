// An exception closes the loops that it leaves.
// { dg-do run }
#include <cstdio>
#include <stdexcept>
int total, cleaned;
struct Guard {
  ~Guard() { cleaned++; }
};
static void search(int wanted) {
  Guard guard;
  for (int k = 0; k < 4; k++)  // { dg-final { loop invocations=4 iterations=10; no carries any cleaned } }
    if (k == wanted) throw std::runtime_error("found");
}
int main() {
  for (int i = 0; i < 4; i++) {  // @outer { dg-final { loop invocations=1 iterations=4; carries flow cleaned } }
    try {
      search(i);
    } catch (const std::exception&) {
      total += i;  // { dg-final { flow total from=here carrier=outer distances=1 count=3 } }
    }
  }
  std::printf("%d %d\n", total, cleaned);
}
