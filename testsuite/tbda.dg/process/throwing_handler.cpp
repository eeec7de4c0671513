// An exception passes through the runtime's part of a signal handler.
// { dg-do run }
// { dg-options "-fnon-call-exceptions" }
#include <csignal>

int* volatile nowhere;

int main() {
  struct sigaction action {};
  action.sa_handler = [](int) { throw 1; };
  action.sa_flags = SA_NODEFER;
  sigaction(SIGSEGV, &action, nullptr);
  int caught = 0;
  for (int i = 0; i < 10; i++) {  // { dg-final { loop invocations=1 iterations=10 } }
    try {
      *nowhere = i;
    } catch (int) {
      caught++;
    }
  }
  return caught != 10;
}
