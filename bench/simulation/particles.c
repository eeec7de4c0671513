// Soft particles in a square, which repel each other within a cutoff. Each step sorts them into
// bins anew, so that no two steps make the same accesses.
#include "bench/program.h"

enum { particles_per_bin = 4, nobody = -1 };

struct Particle {
  double position[2];
  double velocity[2];
  int next_in_bin;
};

/// A bin is as wide as the cutoff, and empty ones surround the square.
static int bin_of(const struct Particle* particle, int side) {
  return ((int)particle->position[1] + 1) * (side + 2) + (int)particle->position[0] + 1;
}

static void repel(struct Particle* particle, const struct Particle* other) {
  const double x = particle->position[0] - other->position[0];
  const double y = particle->position[1] - other->position[1];
  const double squared = x * x + y * y;
  if (squared >= 1 || squared == 0) return;
  const double push = 0.01 * (1 / sqrt(squared) - 1);
  particle->velocity[0] += push * x;
  particle->velocity[1] += push * y;
}

static void move(struct Particle* particle, int side) {
  for (int axis = 0; axis < 2; axis++) {
    const double next = particle->position[axis] + 0.05 * particle->velocity[axis];
    if (next < 0 || next >= side) {
      particle->velocity[axis] = -particle->velocity[axis];
    } else {
      particle->position[axis] = next;
    }
  }
}

int main(int argc, char** argv) {
  const int side = scaled_side(argv, 60, 2);
  const int bins = (side + 2) * (side + 2);
  const int count = particles_per_bin * side * side;
  int* first_in_bin = malloc(bins * sizeof *first_in_bin);
  struct Particle* particles = calloc(count, sizeof *particles);
  for (int p = 0; p < count; p++)
    for (int axis = 0; axis < 2; axis++)
      particles[p].position[axis] = side * ldexp(scramble(2 * p + axis), -32);

  for (int step = scaled_steps(argv, 40); step > 0; step--) {
    for (int bin = 0; bin < bins; bin++) first_in_bin[bin] = nobody;
    for (int p = 0; p < count; p++) {
      int* first = &first_in_bin[bin_of(&particles[p], side)];
      particles[p].next_in_bin = *first;
      *first = p;
    }
    for (int p = 0; p < count; p++) {
      const int home = bin_of(&particles[p], side);
      for (int row = home - side - 2; row <= home + side + 2; row += side + 2)
        for (int bin = row - 1; bin <= row + 1; bin++)
          for (int q = first_in_bin[bin]; q != nobody; q = particles[q].next_in_bin)
            repel(&particles[p], &particles[q]);
    }
    for (int p = 0; p < count; p++) move(&particles[p], side);
  }

  double sum = 0;
  for (int p = 0; p < count; p++) sum += particles[p].position[0] * particles[p].position[1];
  printf("%.9g\n", sum);
}
