// Loops that `gcc -O3` leaves scalar only because it must assume a dependence.
#pragma once

#define LOOP __attribute__((noipa)) static void

struct Images {
  unsigned char* out;
  const unsigned char* first;
  const unsigned char* second;
  int size;
};

// A byte could be stored into the pointers or the size.
LOOP blend(struct Images* images) {
  for (int i = 0; i < images->size; i++)
    images->out[i] = (images->first[i] + images->second[i] + 1) / 2;
}

// More pairs of arrays could overlap than GCC is willing to test.
LOOP advance(float* x, float* y, float* z, const float* u, const float* v, const float* w, int n) {
  for (int i = 0; i < n; i++) {
    x[i] += u[i] / 4;
    y[i] += v[i] / 4;
    z[i] += w[i] / 4;
  }
}

// The total could be an element of either array.
LOOP differ(unsigned* out, const unsigned* in, unsigned* total, int n) {
  for (int i = 0; i < n; i++) {
    *total += in[i];
    out[i] = in[i] - (in[i] >> 3);
  }
}

struct Buffer {
  unsigned char* bytes;
  long used;
};

// A byte could be stored into the position.
LOOP append(struct Buffer* buffer, const unsigned char* text, long n) {
  for (long i = 0; i < n; i++) buffer->bytes[buffer->used++] = text[i] ^ 0x5a;
}
