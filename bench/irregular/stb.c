// Encodes an image as PNG and decodes it again, with the stb libraries.
#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "bench/program.h"

enum { channels = 3 };

int main(int argc, char** argv) {
  int n = scaled_side(argv, 1000, 2);
  const int row = channels * n;
  unsigned char* image = malloc(n * row);
  for (int y = 0; y < n; y++)
    for (int x = 0; x < row; x++)
      image[y * row + x] = x * (1 + x % channels) / 16 + y / 4 + scramble(y * row + x) % 3;

  for (int step = scaled_steps(argv, 1); step > 0; step--) {
    int size = 0;
    unsigned char* png = stbi_write_png_to_mem(image, row, n, n, channels, &size);
    unsigned char* decoded = stbi_load_from_memory(png, size, &n, &n, NULL, channels);
    if (decoded == NULL || memcmp(decoded, image, n * row) != 0) return 1;
    printf("%d\n", size);
    free(decoded);
    free(png);
  }
}
