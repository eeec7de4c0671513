// With an argument, the output is also the input.
#include <cstdio>
#include <vector>

struct Filter {
  std::vector<unsigned char> out = std::vector<unsigned char>(200);
  unsigned char gain = 3;

  __attribute__((noipa)) void apply(const std::vector<unsigned char>& in) {
    for (std::size_t i = 1; i < out.size(); ++i) out[i] = in[i - 1] + gain;
  }
};

int main(int argc, char**) {
  Filter filter;
  const std::vector<unsigned char> ones(200, 1);
  filter.apply(argc > 1 ? filter.out : ones);
  for (const unsigned char value : filter.out) std::printf("%d\n", value);
}
