// The program finds its dispositions, signal mask, errno and rounding as it left them.
// { dg-do run }
// { dg-options "-lm" }
#include <errno.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>

static int a[64];

static void handle(int signal) {}

static void show(int signal) {
  struct sigaction action;
  sigaction(signal, NULL, &action);
  printf("%d %d %x\n", action.sa_handler == SIG_DFL, action.sa_handler == handle,
         action.sa_flags & (SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_RESETHAND));
}

int main(void) {
  show(SIGTERM);
  printf("%d\n", signal(SIGTERM, handle) == SIG_DFL);
  show(SIGTERM);
  printf("%d\n", signal(SIGTERM, SIG_DFL) == handle);
  show(SIGTERM);
  printf("%d\n", signal(SIGKILL, handle) == SIG_ERR && signal(1000, handle) == SIG_ERR);

  fesetround(FE_UPWARD);
  errno = EDOM;
  for (int i = 0; i < 100000; i++) a[i % 64]++;  // { dg-final { loop iterations=100000 } }
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  printf("%d %d %d %d\n", errno, fegetround(), fetestexcept(FE_ALL_EXCEPT), sigismember(&mask, SIGINT));
}
