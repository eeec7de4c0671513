// Lets other threads run, however few cores there are.
#include <unistd.h>

int slowly(int value) {
  usleep(200);
  return value;
}
