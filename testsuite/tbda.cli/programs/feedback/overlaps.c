// Without an argument the operands of each loop lie apart. With one they lie at random, and every
// result is printed.
#include <string.h>

#include "bench/feedback/loops.h"
#include "bench/program.h"

enum { size = 4096, most = 100 };

static unsigned char bytes[size];
static float reals[size];
static unsigned words[size];

LOOP shift(unsigned* a, int k, int n) {
  for (int i = 0; i < n; i++) a[i + k] = a[i] + 1;
}

LOOP strided(unsigned* out, const unsigned* in, long step, int n) {
  for (int i = 0; i < n; i++) out[i * step] += in[n - i];
}

struct Picture {
  unsigned char* pixels;
  const unsigned char* source;
  int width;
};

LOOP swap_colours(struct Picture* picture, int row) {
  for (int x = 0; x < picture->width; x++) {
    const int at = 2 * (row * picture->width + x);
    picture->pixels[at] = picture->source[at + 1];
    picture->pixels[at + 1] = picture->source[at];
  }
}

LOOP fill(unsigned* out, const unsigned* count, unsigned value) {
  for (unsigned long i = 0; i < *count; i++) out[i] = value + i % 2;
}

static long width_of(const struct Picture* picture) {
  if (picture->width % 8192 == 8191) __builtin_unreachable();
  return picture->width;
}

LOOP brighten(struct Picture* picture) {
  for (long x = 0; x < width_of(picture); x++) picture->pixels[x] = picture->source[x] + 1;
}

static int is_random;
static uint64_t draws;

static int draw(int limit) { return (int)(scramble(draws++) % limit); }

/// The start of an operand. Some coincide, many overlap, and a few lie just end to end.
static int place(int operand, int n) {
  if (!is_random || draw(3) == 0) return 400 + 500 * operand;
  return 400 + (draw(2) ? draw(3) * n + draw(3) - 1 : draw(most));
}

static void print_state(const char* loop) {
  uint64_t sum = 0;
  for (int i = 0; i < size; i++) {
    uint32_t bits;
    memcpy(&bits, &reals[i], sizeof bits);
    sum = sum * 31 + bytes[i] + words[i] + bits;
  }
  printf("%s %lx\n", loop, sum);
}

static void run_all(int n) {
  for (int i = 0; i < size; i++) words[i] = reals[i] = bytes[i] = draw(256);
  int at[6];
  for (int operand = 0; operand < 6; operand++) at[operand] = place(operand, n);

  blend(&(struct Images){bytes + at[0], bytes + at[1], bytes + at[2], n});
  print_state("blend");
  advance(reals + at[0], reals + at[1], reals + at[2], reals + at[3], reals + at[4], reals + at[5],
          n);
  print_state("advance");
  differ(words + at[0], words + at[1], words + at[2], n);
  print_state("differ");
  struct Buffer buffer = {bytes + at[0], 3};
  append(&buffer, bytes + at[1], n);
  words[0] = buffer.used;
  print_state("append");
  shift(words + at[0], at[1] - at[0], n);
  print_state("shift");
  strided(words + at[0], words + at[1], is_random ? draw(5) - 2 : 2, n);
  print_state("strided");
  swap_colours(&(struct Picture){bytes + at[0], bytes + at[1], n}, draw(2));
  print_state("swap_colours");
  brighten(&(struct Picture){bytes + at[0], bytes + at[1], n});
  print_state("brighten");
  words[at[1]] = n;
  fill(words + at[0], words + at[1], draw(most));
  print_state("fill");
}

/// The loop's stores reach the structure that holds its bound, or its position.
static void overwrite_own_state(void) {
  memset(bytes, 0, size);
  struct Images images = {(unsigned char*)&images.size, bytes, bytes, most};
  blend(&images);
  printf("size %d\n", images.size);

  struct {
    struct Buffer buffer;
    unsigned char rest[256];
  } whole = {0};
  whole.buffer.bytes = (unsigned char*)&whole.buffer.used;
  append(&whole.buffer, bytes, most);
  printf("used %ld\n", whole.buffer.used);
}

int main(int argc, char** argv) {
  is_random = argc > 1;
  for (int round = is_random ? atoi(argv[1]) : 1; round > 0; round--) {
    run_all(is_random ? draw(most) : most);
  }
  if (is_random) overwrite_own_state();
}
