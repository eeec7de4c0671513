// Finite volumes on an unstructured mesh. Each face takes its flux from the cell upwind, and the
// wind depends on the solution, so that the branches change from step to step.
#include "bench/program.h"

enum { faces_per_cell = 2, neighbourhood = 300, faces_per_wall = 50, wall = -1 };

struct Cell {
  double density;
  double velocity[2];
  double inflow;
};

struct Face {
  int inner;
  int outer;
  double normal[2];
};

static double speed_across(const struct Face* face, const struct Cell* cell) {
  return cell->velocity[0] * face->normal[0] + cell->velocity[1] * face->normal[1];
}

static void exchange(const struct Face* face, struct Cell* cells) {
  if (face->outer == wall) return;
  struct Cell* inner = &cells[face->inner];
  struct Cell* outer = &cells[face->outer];
  const double speed =
      speed_across(face, inner) + speed_across(face, outer) + inner->density - outer->density;
  double flux;
  if (speed > 0) {
    flux = speed * inner->density;
  } else {
    flux = speed * outer->density;
  }
  inner->inflow -= flux;
  outer->inflow += flux;
}

int main(int argc, char** argv) {
  const int count = scaled_side(argv, 40000, 1);
  struct Cell* cells = new_numbers(count * sizeof *cells / sizeof(double));
  struct Face* faces = malloc(faces_per_cell * count * sizeof *faces);
  for (int f = 0; f < faces_per_cell * count; f++) {
    const int inner = f / faces_per_cell;
    const int outer = (inner + 1 + scramble(f) % neighbourhood) % count;
    faces[f] = (struct Face){inner, f % faces_per_wall == 0 ? wall : outer, {cos(f), sin(f)}};
  }

  for (int step = scaled_steps(argv, 500); step > 0; step--) {
    for (int c = 0; c < count; c++) cells[c].inflow = 0;
    for (int f = 0; f < faces_per_cell * count; f++) exchange(&faces[f], cells);
    for (int c = 0; c < count; c++) cells[c].density += 0.001 * cells[c].inflow;
  }
  print_sum(cells, count * sizeof *cells / sizeof(double));
}
