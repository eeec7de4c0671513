// A signal strikes in a loop whose events are held back until it ends.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int cell[100][100];
static int* row[100];
static sigjmp_buf back;

static void jump(int number) { siglongjmp(back, 1); }
static void leave(int number) { exit(0); }
static void mend(int number) {}

static void fill(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++) row[i][j] = i + j;
}

int main(int argc, char** argv) {
  for (int i = 0; i < 10; i++) row[i] = cell[i];
  if (strcmp(argv[1], "jump") == 0) signal(SIGSEGV, jump);
  if (strcmp(argv[1], "exit") == 0) signal(SIGSEGV, leave);
  if (strcmp(argv[1], "in_call") == 0) {
    signal(SIGABRT, mend);
    raise(SIGABRT);
    signal(SIGUSR1, jump);
    if (sigsetjmp(back, 1) == 0) raise(SIGUSR1);
    signal(SIGTERM, leave);
    raise(SIGTERM);
  }
  // `system` has a model, so no call is under way when its signal comes.
  if (strcmp(argv[1], "stop") == 0)
    for (int i = 0; i < 9; i++) system("kill $PPID");
  if (sigsetjmp(back, 1) == 0) fill();
}
