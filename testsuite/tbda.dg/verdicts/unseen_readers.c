// An opaque call can read what a pointer leads to only if it is given something that old.
// { dg-do run }
#include <sys/resource.h>
int out[40];

static void churn(char *ring) {
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=parallel; var ring class=private } }
    ring[i % 3] = i;
    out[i] = ring[i % 3];
  }
}

static void churn_limit(rlim_t *ring) {
  for (int i = 0; i < 40; i++) {  // { dg-final { loop verdict=sequential } }
    ring[i % 2] = i;
    out[i] += ring[i % 2];
  }
}

static int read_limit(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_CORE, &limit) + (limit.rlim_cur == 77);
}

static int churn_and_read_limit(void) {
  struct rlimit limit;
  churn_limit(&limit.rlim_cur);
  return getrlimit(RLIMIT_CORE, &limit) + (limit.rlim_cur == 77);
}

int main(void) {
  char ring[3];
  churn(ring);
  return read_limit() + churn_and_read_limit();
}
