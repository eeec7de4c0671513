#include <math.h>
#include <stdlib.h>

#include "mesh.h"

void shake(struct mesh* mesh) {
  for (int n = 0; n < mesh->nodes; n++) {
    const double chance = (rand() + 0.5) / (RAND_MAX + 1.0);
    mesh->force[n] = asinh(tan(3 * (chance - 0.5)));
  }
}

void pull(struct mesh* mesh) {
  for (int s = 0; s < mesh->springs; s++) {
    const double stretch = mesh->position[mesh->to[s]] - mesh->position[mesh->from[s]];
    const double tension = tanh(stretch) + sin(stretch) / 4;
    mesh->force[mesh->from[s]] += tension;
    mesh->force[mesh->to[s]] -= tension;
  }
}

void move(struct mesh* mesh) {
  for (int n = 0; n < mesh->nodes; n++) {
    mesh->position[n] += 0.1 * atan(mesh->force[n]);
  }
}
