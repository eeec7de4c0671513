// Nodes on a line, each joined to two others by springs, and shaken by heat.
#pragma once

struct mesh {
  int nodes;
  int springs;
  int* from;  // by spring
  int* to;
  double* position;  // by node
  double* force;
  double* draw;  // room for a random number
};

struct mesh make_mesh(int nodes);
double spread(const struct mesh* mesh);

void shake(struct mesh* mesh);
void pull(struct mesh* mesh);
void move(struct mesh* mesh);
