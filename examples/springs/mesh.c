#include "mesh.h"

#include <stdlib.h>

struct mesh make_mesh(int nodes) {
  struct mesh mesh = {.nodes = nodes, .springs = 2 * nodes};
  mesh.from = calloc(mesh.springs, sizeof(int));
  mesh.to = calloc(mesh.springs, sizeof(int));
  mesh.position = calloc(nodes, sizeof(double));
  mesh.force = calloc(nodes, sizeof(double));
  mesh.draw = calloc(nodes, sizeof(double));
  if (!mesh.from || !mesh.to || !mesh.position || !mesh.force || !mesh.draw) abort();
  for (int s = 0; s < mesh.springs; s++) {
    mesh.from[s] = s / 2;
    mesh.to[s] = (s / 2 + (s % 2 ? 1 : 17)) % nodes;
  }
  return mesh;
}

double spread(const struct mesh* mesh) {
  double sum = 0;
  for (int n = 0; n < mesh->nodes; n++) sum += mesh->position[n] * mesh->position[n];
  return sum / mesh->nodes;
}
