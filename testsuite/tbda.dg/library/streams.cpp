// A stream is I/O or an object like any other, as its buffer tells. Trees are seen whole.
// { dg-do run }
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>
struct Sink : std::streambuf {};
int out[4];
char name[8] = "n";
static void show(std::ostream& stream, int i) { stream << name << std::setw(3) << i << std::endl; }
int main() {
  std::string lines[4];
  for (int i = 0; i < 4; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    std::ostringstream text;
    show(text, i);
    text << std::fixed << 0.5 * i << ' ' << lines[i];
    lines[i] = text.str();
  }
  for (int i = 0; i < 4; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    std::istringstream text(lines[i]);
    std::string word;
    if (text >> word >> out[i] && std::getline(text, word)) out[i] += word.size();
  }
  int value = 0;
  const char* inputs[] = {"1", "", "2", ""};
  for (int i = 0; i < 4; i++) {  // { dg-final { loop verdict=sequential; carries flow value } }
    std::istringstream text(inputs[i]);
    text >> value;
    out[i] += value;
  }
  std::stringstream all;
  for (int i = 0; i < 4; i++)  // { dg-final { loop verdict=sequential; no carries any I/O } }
    show(all, i);
  for (int i = 0; i < 4; i++) {  // { dg-final { loop verdict=sequential } }
    std::ostringstream own;
    own.std::ios::rdbuf(all.rdbuf());
    own << i;
  }
  for (int i = 0; i < 4; i++)  // { dg-final { loop verdict=sequential; carries flow I/O } }
    i % 2 == 0 ? show(std::cout, i) : void(std::puts("odd"));
  for (int i = 0; i < 4; i++) {  // { dg-final { loop verdict=unknown } }
    Sink sink;
    std::ostream stream(&sink);
    stream << i;
  }

  for (int i = 0; i < 4; i++) {  // { dg-final { loop verdict=parallel; no carries any } }
    std::map<int, int> counts;
    for (int k = 0; k < 20; k++) counts[k * 7 % 11] += i;
    counts.erase(3);
    for (const auto& entry : counts) out[i] += entry.second;
  }
  std::set<int> seen;
  for (int i = 0; i < 4; i++)  // { dg-final { loop verdict=sequential; carries flow seen } }
    seen.insert(out[i]);
  std::cout << all.str() << seen.size() << ' ' << out[3] << '\n';
}
