#include <stdio.h>
#include <stdlib.h>

#include "mesh.h"

int main(int argc, char** argv) {
  const int nodes = argc > 1 ? atoi(argv[1]) : 1000000;
  if (nodes < 2 || nodes > 100000000) {
    fprintf(stderr, "give a number of nodes from 2 to 100000000\n");
    return 2;
  }
  struct mesh mesh = make_mesh(nodes);
  for (int step = 0; step < 20; step++) {
    shake(&mesh);
    pull(&mesh);
    move(&mesh);
  }
  printf("spread %.6f\n", spread(&mesh));
}
