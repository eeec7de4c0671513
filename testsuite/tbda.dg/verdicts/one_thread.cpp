// Without another thread nothing can pass through an atomic, but it can through a file.
// { dg-do run }
#include <atomic>
#include <fstream>
std::atomic<int> flags[8];
int main() {
  for (int i = 0; i < 8; i++) flags[i] = i;  // { dg-final { loop verdict=parallel } }
  std::ofstream streams[4];
  for (std::ofstream& stream : streams) stream.open("/dev/null", std::ios::app);
  for (int i = 0; i < 4; i++) streams[i] << i << std::endl;  // { dg-final { loop verdict=sequential } }
}
