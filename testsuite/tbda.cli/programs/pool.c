#include <tbda.h>

static int pool[4];

static void announced(void) {
  for (int i = 0; i < 10; i++) {
    tbda_fresh(pool, sizeof pool);
    pool[0] = i;
  }
}

static void silent(void) {
  for (int i = 0; i < 10; i++) pool[1] = i;
}

int main(int argc, char** argv) {
  announced();
  if (argc > 1) tbda_pause();
  silent();
  tbda_resume();
  silent();
  return 0;
}
