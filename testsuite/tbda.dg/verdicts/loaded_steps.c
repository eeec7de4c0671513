// A step's amount may lie in memory, as long as the loop leaves it alone.
// { dg-do run }
struct Image {
  int stride;
  char* pixels;
};
char pixels[400];
int out[400];

void clear(const struct Image* image) {
  for (int i = 0; i < 400; i += image->stride)  // { dg-final { loop verdict=parallel; no carries any } }
    image->pixels[i] = 0;
}

void hop(const int* amount, int* same) {
  for (int i = 0; i < 400; i += *amount) {  // { dg-final { loop verdict=sequential } }
    *same = 1 + i % 3;
    out[i] = 1;
  }
}

static void measure(int* length, int i) { *length = 1 + i % 3; }

int main(void) {
  const struct Image image = {4, pixels};
  clear(&image);
  int amount = 1, total = 0, length;
  hop(&amount, &amount);
  for (int i = 0; i < 400; i++) {  // { dg-final { loop verdict=parallel; var total class=reduction } }
    measure(&length, i);
    total += length;
  }
  for (int i = 0; i < 400; i += length)  // { dg-final { loop verdict=sequential; carries flow i } }
    measure(&length, i);
  return total == 0;
}
