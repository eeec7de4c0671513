// A compiler must assume that each pair of pointers here may overlap. One pair does.
#include <stdio.h>

enum { size = 10000 };

void blur(double* to, const double* from, int n) {
  for (int i = 1; i < n - 1; i++) {
    to[i] = (from[i - 1] + from[i + 1]) / 2;
  }
}

void decay(double* later, const double* earlier, int n) {
  for (int i = 0; i < n; i++) {
    later[i] = 1 + earlier[i] / 2;
  }
}

int main(void) {
  static double signal[size];
  static double smooth[size];
  decay(signal + 4, signal, size - 4);
  blur(smooth, signal, size);
  double energy = 0;
  for (int i = 0; i < size; i++) {
    energy += smooth[i] * smooth[i];
  }
  printf("energy %g\n", energy);
}
