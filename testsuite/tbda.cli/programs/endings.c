// Runs the chain, and then ends in the way that its argument names.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tbda.h>
#include <unistd.h>

#include "chain.h"

static void chain_at_exit(void) { chain(); }
static void chain_in_handler(int signal) { chain(); }

static void chain_and_die(int number) {
  chain();
  signal(number, SIG_DFL);
  raise(number);
}

static void* crash(void* address) {
  *(volatile int*)address = 0;
  return NULL;
}

static int overflow(int depth) {
  volatile char frame[100000] = {0};
  return overflow(depth + 1) + frame[0];
}

static void in_child(void (*action)(void)) {
  if (fork() == 0) {
    chain();
    action();
  }
  wait(NULL);
}

static void leave(void) { _exit(0); }
static void be_killed(void) { raise(SIGKILL); }

#define WAY(name) if (strcmp(way, name) == 0)

int main(int argc, char** argv) {
  const char* way = argv[1];
  char* again[] = {argv[0], "return", NULL};
  chain();
  WAY("return") return 7;
  WAY("_exit") _exit(7);
  WAY("_Exit") _Exit(7);
  WAY("quick_exit") quick_exit(7);
  WAY("atexit") atexit(chain_at_exit);
  WAY("pthread_exit") {
    atexit(chain_at_exit);
    pthread_exit(NULL);
  }
  WAY("chdir") return chdir("/");
  WAY("close") close_range(0, ~0U, 0);

  WAY("execv") execv(argv[0], again);
  WAY("execvp") execvp(argv[0], again);
  WAY("execve") execve(argv[0], again, environ);
  WAY("execvpe") execvpe(argv[0], again, environ);
  WAY("fexecve") fexecve(open(argv[0], O_RDONLY), again, environ);
  WAY("execveat") execveat(AT_FDCWD, argv[0], again, environ, 0);
  WAY("execl") execl(argv[0], argv[0], "return", NULL);
  WAY("execlp") execlp(argv[0], argv[0], "return", NULL);
  WAY("execle") execle(argv[0], argv[0], "return", NULL, environ);
  WAY("failed_exec") {
    execv("./absent", again);
    chain();
  }

  WAY("fork") in_child(leave);
  WAY("killed_child") in_child(be_killed);
  WAY("vfork") {
    if (vfork() == 0) execv(argv[0], again);
    wait(NULL);
  }
  WAY("system") system("./app return");
  WAY("daemon") {
    daemon(1, 1);
    usleep(1500000);
    chain();
  }

  WAY("abort") abort();
  WAY("handled_abort") {
    signal(SIGABRT, chain_in_handler);
    abort();
  }
  WAY("crash") crash(NULL);
  WAY("crash_in_thread") {
    pthread_t thread;
    pthread_create(&thread, NULL, crash, NULL);
    pthread_join(thread, NULL);
  }
  WAY("handled_crash") {
    signal(SIGSEGV, chain_and_die);
    crash(NULL);
  }
  WAY("one_shot_handler") {
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_handler = chain_in_handler, .sa_flags = SA_RESETHAND}, NULL);
    crash(NULL);
  }
  WAY("overflow") overflow(0);
  WAY("wait") {
    close(creat("ready", 0600));
    pause();
  }
  WAY("kill") be_killed();
  WAY("flush") {
    tbda_flush();
    chain();
    if (argc > 2) be_killed();
  }
}
