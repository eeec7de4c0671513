// The variable of a range-for is a new one in each iteration.
// { dg-do run }
#include <cstdio>
#include <string>
#include <utility>
__attribute__((noinline)) static void check(const int& value) {
  if (value < 0) std::puts("negative");
}
int main() {
  const int numbers[] = {1, 2, 3};
  for (int number : numbers)  // { dg-final { loop iterations=3; no carries any } }
    check(number);
  const std::string words[] = {"a", "word that is too long for the small buffer", "b"};
  for (std::string word : words) {  // { dg-final { loop iterations=3; no carries any } }
    if (word.size() == 1) continue;
    check(word[0]);
  }
  const std::pair<int, int> pairs[] = {{1, 2}, {3, 4}};
  for (auto [first, second] : pairs)  // { dg-final { loop iterations=2; no carries any } }
    check(second);
}
