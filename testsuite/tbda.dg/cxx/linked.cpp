// Lists, maps and hash tables are partly in libstdc++, and their edges have the user's names.
// { dg-do run }
#include <cstdio>
#include <list>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>
struct Log {
  std::vector<int> entries;
  void fill() {
    for (int i = 0; i < 8; i++)  // { dg-final { carries flow entries; no carries any _M_impl } }
      entries.push_back(i);
  }
};
int out[8];
int main() {
  std::list<int> list;
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=sequential; carries flow } }
    list.push_back(i);
  std::map<int, int> map;
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=sequential; carries flow map } }
    map[i] = i;
  std::string text;
  for (int i = 0; i < 8; i++)  // { dg-final { carries flow text } }
    text += 'x';
  for (int i = 0; i < 8; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    std::list<int> own{i, 2};
    own.pop_front();
    std::vector<int> values{3, i, 1};
    values.erase(values.begin());
    std::unordered_map<int, int> table{{i, own.front()}};
    for (const auto& entry : map) out[i] += entry.second + table[entry.first];
  }
  for (int i = 0; i < 8; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    std::ostringstream digits;
    digits << i << ' ' << i;
    out[i] += digits.str().size();
  }
  Log().fill();
  std::printf("%d\n", out[7]);
}
