// The members of std::string are seen at every level, and shown at the user's line.
// { dg-do run }
#include <cstdio>
#include <string>
#include <vector>
int main() {
  std::vector<std::string> names(8);
  for (int i = 0; i < 8; i++) {  // { dg-final { no carries any } }
    std::string name = "a name that is too long for the small buffer";
    name += static_cast<char>('0' + i);
    names[i] = name;
  }
  std::string all;
  for (const std::string& name : names)  // @join { dg-final { carries flow } }
    all += name;  // { dg-final { flow from=here carrier=join } }
  for (std::size_t i = 1; i < 20; i++)  // @shift
    all[i] = all[i - 1];  // { dg-final { flow all from=here carrier=shift distances=1 count=18 } }
  std::printf("%s\n", all.c_str());
}
