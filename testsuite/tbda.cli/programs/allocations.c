#include <stddef.h>

void* obtain(int way);
void give_back(int way, void* object);
void* grow(int way, void* object, size_t from, size_t to);

static void reuse(int way) {
  for (int i = 0; i < 50; i++) {
    int* object = obtain(way);
    object[8] = i;
    give_back(way, object);
  }
}

static void move(int way) {
  int* object = obtain(way);
  object[0] = 0;
  for (size_t i = 1; i <= 10; i++) {
    object = grow(way, object, 4096 << (i - 1), 4096 << i);
    obtain(way);  // takes the room beside it
    object[i] = object[i - 1];
  }
}

int main(void) {
  for (int way = 0; way <= 6; way++) {
    reuse(way);
    move(way);
  }
}
