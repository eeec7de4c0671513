// An explicit time stepper on a large unstructured mesh: each tetrahedron gathers the displacements
// of its corners, and scatters forces to them.
#include "bench/program.h"

enum { corners = 4, elements_per_node = 4, neighbourhood = 2000 };

struct Element {
  int nodes[corners];
  double stiffness;
};

typedef double Vector[3];

static void add_forces(const struct Element* element, Vector* displacement, Vector* force) {
  for (int axis = 0; axis < 3; axis++) {
    double centre = 0;
    for (int k = 0; k < corners; k++) centre += displacement[element->nodes[k]][axis] / corners;
    for (int k = 0; k < corners; k++) {
      const int node = element->nodes[k];
      force[node][axis] += element->stiffness * (centre - displacement[node][axis]);
    }
  }
}

int main(int argc, char** argv) {
  const int nodes = scaled_side(argv, 650000, 1);
  const int count = elements_per_node * nodes;
  struct Element* elements = malloc(count * sizeof *elements);
  for (int e = 0; e < count; e++) {
    for (int k = 0; k < corners; k++)
      elements[e].nodes[k] =
          (e / elements_per_node + scramble(corners * e + k) % neighbourhood) % nodes;
    elements[e].stiffness = 1 + e % 3;
  }
  Vector* displacement = new_numbers(3 * nodes);
  Vector* velocity = new_numbers(3 * nodes);
  Vector* force = calloc(nodes, sizeof *force);

  for (int step = scaled_steps(argv, 2); step > 0; step--) {
    for (int e = 0; e < count; e++) add_forces(&elements[e], displacement, force);
    for (int node = 0; node < nodes; node++)
      for (int axis = 0; axis < 3; axis++) {
        velocity[node][axis] += 0.01 * force[node][axis];
        displacement[node][axis] += 0.01 * velocity[node][axis];
        force[node][axis] = 0;
      }
  }
  print_sum(displacement, 3 * nodes);
}
