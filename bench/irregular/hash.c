// Counts keys in a large hash table with linear probing.
#include "bench/program.h"

struct Slot {
  uint64_t key;  // 0 where the slot is free
  uint64_t count;
};

static struct Slot* find(struct Slot* table, int size, uint64_t key) {
  int at = scramble(key) % size;
  while (table[at].key != 0 && table[at].key != key) at = at + 1 == size ? 0 : at + 1;
  return &table[at];
}

int main(int argc, char** argv) {
  const int size = scaled_side(argv, 7000000, 1);
  const int keys = size / 2;
  struct Slot* table = calloc(size, sizeof *table);
  uint64_t repeats = 0;
  for (int step = scaled_steps(argv, 1); step > 0; step--)
    for (int i = 0; i < keys; i++) {
      const uint64_t key = 1 + scramble((uint64_t)step * keys + i) % keys;
      struct Slot* slot = find(table, size, key);
      slot->key = key;
      repeats += slot->count++;
    }
  printf("%lu\n", repeats);
}
