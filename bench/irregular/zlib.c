// Compresses and expands text with zlib, whose sources are built along with this file.
#include <zlib.h>

#include "bench/program.h"

/// Words from a vocabulary in which a few are common.
static void write_text(unsigned char* text, long size) {
  long at = 0;
  for (long count = 0; at < size; count++) {
    const uint32_t word = scramble(count) % (1 + scramble(~count) % 4000);
    for (uint32_t letters = scramble(word) >> word % 24; letters != 0 && at < size; letters /= 26)
      text[at++] = 'a' + letters % 26;
    if (at < size) text[at++] = ' ';
  }
}

int main(int argc, char** argv) {
  uLongf size = scaled_side(argv, 3500000, 1);
  unsigned char* text = malloc(size);
  unsigned char* packed = malloc(compressBound(size));
  write_text(text, size);
  for (int step = scaled_steps(argv, 1); step > 0; step--) {
    uLongf packed_size = compressBound(size);
    if (compress(packed, &packed_size, text, size) != Z_OK) return 1;
    if (uncompress(text, &size, packed, packed_size) != Z_OK) return 1;
    printf("%lu %lx\n", packed_size, adler32(1, text, size));
  }
}
