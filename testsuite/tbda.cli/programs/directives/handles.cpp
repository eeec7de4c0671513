// Vectors of which each thread needs its own. inputs: none
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int size = 3000;
constexpr int partners = 12;

struct Point {
  long x = 1;
  long y = 2;
  Point& operator+=(const Point& other) {
    x += other.x;
    y += other.y;
    return *this;
  }
};

struct Particle {
  Point position;
  Point force;
};

struct System {
  int count = size;
  std::vector<int> partner = std::vector<int>(partners * size);
  std::vector<long> load = std::vector<long>(size);
  std::vector<long> work = std::vector<long>(partners);
  std::vector<Particle> particles = std::vector<Particle>(size);
  const long* marked = &load[7];

  long& load_of(int at) { return load[at]; }

  void in_structures() {
    // expect: guarded.*particles.size
    for (int i = 0; i < count; i++)
      for (int k = 0; k < partners; k++)
        particles[partner[partners * i + k]].force += particles[i].position;
  }

  void scratch_member() {
    // expect: guarded.*lastprivate.tbda_last_work
    for (int i = 0; i < count; i++) {
      for (int k = 0; k < partners; k++) work[k] = partner[partners * i + k];
      load[i] += work[0] * work[partners - 1];
    }
  }

  void also_by_an_accessor() {
    // expect: declined
    for (int i = 0; i < count; i++)
      for (int k = 0; k < partners; k++) {
        load[partner[partners * i + k]] += k;
        load_of(i) += 1;
      }
  }

  void compared_with_the_original() {
    // expect: declined
    for (int i = 0; i < count; i++)
      for (int k = 0; k < partners; k++) {
        long* own = &load[partner[partners * i + k]];
        *own += own == marked ? 100 : 1;
      }
  }
};

void through_a_reference(System& system) {
  // expect: guarded.*system.load.size
  for (int i = 0; i < system.count; i++)
    for (int k = 0; k < partners; k++) system.load[system.partner[partners * i + k]] += i - k;
}

void by_a_short_name(System& system) {
  std::vector<long>& load = system.load;
  // expect: guarded.*load.size
  for (int i = 0; i < system.count; i++)
    for (int k = 0; k < partners; k++) load[system.partner[partners * i + k]] += i * k;
}

long local_scratch(const System& system) {
  long total = 0;
  std::vector<long> sorted(partners);
  // expect: guarded.*: parallel for reduction..:total., where
  for (int i = 0; i < system.count; i++) {
    for (int k = 0; k < partners; k++) sorted[k] = system.partner[partners * i + k];
    for (int k = 1; k < partners; k++) total += std::max(sorted[k], sorted[k - 1]);
  }
  return total;
}

int main(int argc, char** /*argv*/) {
  System system;
  if (argc > 1) system.count = 0;
  for (int i = 0; i < partners * size; i++) system.partner[i] = i * 7 % size;
  system.in_structures();
  system.scratch_member();
  system.also_by_an_accessor();
  system.compared_with_the_original();
  through_a_reference(system);
  by_a_short_name(system);
  unsigned long digest = local_scratch(system) + system.work[3];
  for (int i = 0; i < size; i++)
    digest = digest * 31 + system.load[i] + system.particles[i].force.y;
  std::printf("%lu\n", digest);
}
