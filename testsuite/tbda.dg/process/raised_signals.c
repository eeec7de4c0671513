// A handler runs within the loops that it interrupts, and may leave by a jump.
// { dg-do run }
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf back;
static int count;

static void add(int signal) {
  count++;  // { dg-final { flow count from=here carrier=raising distances=1 count=9 } }
}

static void jump(int signal) {
  for (int i = 0;; i++)  // { dg-final { loop invocations=5000 iterations=15000 } }
    if (i == 2) siglongjmp(back, 1);
}

int main(void) {
  signal(SIGUSR1, add);
  signal(SIGUSR2, jump);
  for (int i = 0; i < 10; i++) raise(SIGUSR1);  // @raising
  for (volatile int i = 0; i < 5000; i++)       // { dg-final { loop invocations=1 iterations=5000 } }
    if (sigsetjmp(back, 1) == 0) raise(SIGUSR2);
}
