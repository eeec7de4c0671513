// Signals that land anywhere, also within an append or the engine, neither lose nor repeat an event.
// { dg-do run }
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

enum { ticks = 300, steps = 2000000 };
static volatile sig_atomic_t seen;
static int a[64], b[20000];

static void every(long microseconds) {
  setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void tick(int signal) {
  if (seen == ticks) return;
  // Every tenth fills the buffer several times.
  const int length = ++seen % 10 == 0 ? 20000 : 10;
  for (int i = 0; i < length; i++) b[i * 7 % 20000]++;  // { dg-final { loop invocations=300 iterations=602700 } }
}

int main(void) {
  signal(SIGALRM, tick);
  every(200);
  for (int i = 0; i < steps; i++)  // @main { dg-final { loop invocations=1 iterations=2000000 } }
    a[i % 64]++;                   // { dg-final { flow a from=here carrier=main distances=64 count=1999936 } }
  while (seen < ticks) continue;
  every(0);
}
