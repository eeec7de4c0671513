// Grows a binary search tree node by node, walks it recursively, and frees it.
#include "bench/program.h"

struct Node {
  uint32_t key;
  struct Node* children[2];
};

static void insert(struct Node** link, uint32_t key) {
  while (*link != NULL) link = &(*link)->children[key > (*link)->key];
  *link = calloc(1, sizeof **link);
  (*link)->key = key;
}

static long total_depth(const struct Node* node, int depth) {
  if (node == NULL) return 0;
  return depth + total_depth(node->children[0], depth + 1) +
         total_depth(node->children[1], depth + 1);
}

static void destroy(struct Node* node) {
  if (node == NULL) return;
  destroy(node->children[0]);
  destroy(node->children[1]);
  free(node);
}

int main(int argc, char** argv) {
  const int size = scaled_side(argv, 320000, 1);
  long depths = 0;
  for (int step = scaled_steps(argv, 1); step > 0; step--) {
    struct Node* root = NULL;
    for (int i = 0; i < size; i++) insert(&root, scramble((uint64_t)step * size + i));
    depths += total_depth(root, 0);
    destroy(root);
  }
  printf("%ld\n", depths);
}
