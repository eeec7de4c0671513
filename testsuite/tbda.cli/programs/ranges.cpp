// Inner loops at the borders of what the plugin may report as ranges.
#include <cstdio>
#include <vector>

namespace {

double a[70000], b[70000], square[40][40];
unsigned char bytes[300];

struct View {
  double* data;
  long size;
};

void walks(int n, int step) {
  for (int i = 1; i < n; i++) a[i] = a[i - 1] + b[2 * i];
  for (int i = n; i > 0; i -= step) a[i] = a[i + step] + b[n - i];
  for (double* at = a; at != a + n; ++at) at[5] += *at;
  for (unsigned i = 0; i < static_cast<unsigned>(n); i++) b[i] = a[3];
  for (int i = 0; i < 40; i++) square[7][i] += square[i][9];
}

void wraps(int n) {
  for (unsigned char i = 250; i != 20; i++) bytes[i] += 1;
  for (unsigned i = -5; i != 30; i++) a[i + 5] = a[i + 6];
  for (long i = 65500; i < 65500 + n; i++) b[static_cast<unsigned short>(i)] = b[2];
}

void exits(int n) {
  for (int i = 0; i < n; i++) {
    b[i] = a[i];
    if (i == n / 2) break;
    a[i + 1] = b[i];
  }
  int i = 0;
  do {
    a[i] += a[i + 2];
  } while (++i < n);
}

void moving_bases(View* view, char** place) {
  for (long i = 0; i < view->size; i++) view->data[i] += 1;
  for (int i = 0; i < 20; i++) *(*place)++ = 1;
  for (int i = 0; i < 20; i++) {
    view->data[i] = i;
    view->data = i % 2 == 0 ? a : b;
  }
}

int counter;

double counts_in_memory(int n) {
  for (counter = 0; counter < n; counter++) a[counter + 1] = a[counter];
  for (counter = 0; ++counter < n;) b[counter] = b[counter - 1];
  std::vector<double> numbers(n, 1);
  double sum = 0;
  for (double& number : numbers) sum += number += sum;
  for (std::size_t i = 1; i < numbers.size(); i++) numbers[i] = numbers[i - 1];
  return sum;
}

}  // namespace

int main() {
  for (const int n : {0, 1, 2, 60, 5000}) {
    View view{a, n};
    char* place = reinterpret_cast<char*>(bytes);
    walks(n, 3);
    wraps(n);
    exits(n);
    moving_bases(&view, &place);
    std::printf("%g\n", counts_in_memory(n));
  }
}
