/* Arrays behind pointers, of which each thread needs its own. inputs: 1 | 2 */
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, K = 12 };

struct Particle {
  long position;
  long force[2];
};

struct System {
  int count;
  int* partner;
  long* position;
  long* force;
  long* spare;
  long* work;
  struct Particle* particles;
};

static void* allocate(size_t count, size_t size) { return calloc(count, size); }

void behind_a_member(struct System* s) {
  for (int i = 0; i < s->count; i++) s->force[i] /= 2;
  // expect: guarded.*tbda_usable_size\(.void ..s->force\)
  for (int i = 0; i < s->count; i++)
    for (int k = 0; k < K; k++) {
      const int j = s->partner[K * i + k];
      if (s->position[j] > s->position[i]) s->force[j] += s->position[j] - s->position[i];
    }
}

/* Nothing shows that the pointer is set unless the condition holds, so the updates are atomic. */
void never_sighted(struct System* s) {
  // expect: proved.*parallel for$
  for (int i = 0; i < s->count; i++)
    for (int k = 0; k < K; k++)
      if (s->position[i] > 0) s->spare[s->partner[K * i + k]] += k;
}

void freed_since(struct System* s, int is_done) {
  long* spare = s->spare;
  if (is_done) free(spare);
  // expect: proved.*parallel for$
  for (int i = 0; i < s->count; i++)
    for (int k = 0; k < K; k++)
      if (s->position[i] > 0) spare[s->partner[K * i + k]] += k;
}

void in_structures(struct Particle* particles, const int* partner, int count) {
  // expect: guarded.*tbda_usable_size\(.void ..particles\)
  for (int i = 0; i < count; i++)
    for (int k = 0; k < K; k++) {
      struct Particle* other = &particles[partner[K * i + k]];
      const long distance = other->position - particles[i].position;
      for (int axis = 0; axis < 2; axis++) other->force[axis] += distance * (axis + k);
    }
}

void all_pairs(long* restrict force, const long* position, int count) {
  // expect: guarded.*parallel for( schedule.dynamic.)?, where
  for (int i = 0; i < count; i++)
    for (int j = i + 1; j < count; j++) force[j] += position[i] ^ position[j];
}

void by_two_paths(struct System* s, struct System* same) {
  for (int i = 0; i < s->count; i++) s->force[i] /= 2;
  // expect: declined
  for (int i = 0; i < s->count; i++)
    for (int k = 0; k < K; k++) {
      s->force[s->partner[K * i + k]] += k;
      same->force[i] += 1;
    }
}

void scratch_member(struct System* s) {
  // expect: guarded.*lastprivate.tbda_last_s_work
  for (int i = 0; i < s->count; i++) {
    for (int k = 0; k < K; k++) s->work[k] = s->position[i] + k;
    s->force[i] += s->work[K - 1] * s->work[1];
  }
}

long list_of_its_own(const struct System* s) {
  long total = 0;
  int* list = malloc(K * sizeof *list);
  // expect: guarded.*reduction..:total.*tbda_usable_size\(.void ..list\)
  for (int i = 0; i < s->count; i++) {
    int length = 0;
    for (int k = 0; k < K; k++)
      if (s->partner[K * i + k] % 2 == 0) list[length++] = k;
    for (int k = 0; k < length; k++) total += list[k];
  }
  free(list);
  return total;
}

int main(int argc, char** argv) {
  const int input = argc > 1 ? atoi(argv[1]) : 0;
  struct System s = {input == 1 ? 0 : N};
  s.partner = allocate(K * N, sizeof *s.partner);
  s.position = allocate(N, sizeof *s.position);
  s.force = allocate(N, sizeof *s.force);
  s.spare = allocate(100 * N, sizeof *s.spare);
  s.work = allocate(K, sizeof *s.work);
  s.particles = allocate(N, sizeof *s.particles);
  for (int i = 0; i < K * N; i++) s.partner[i] = i * 7 % N;
  for (int i = 0; i < N; i++) s.position[i] = s.particles[i].position = input == 2 ? -i : i % 9;
  behind_a_member(&s);
  in_structures(s.particles, s.partner, s.count);
  all_pairs(s.force, s.position, s.count / 10);
  by_two_paths(&s, &s);
  scratch_member(&s);
  freed_since(&s, input == 2);
  never_sighted(&s);
  unsigned long digest = list_of_its_own(&s) + s.work[3];
  for (int i = 0; i < N; i++) digest = digest * 31 + s.force[i] + s.particles[i].force[1];
  printf("%lu\n", digest);
}
