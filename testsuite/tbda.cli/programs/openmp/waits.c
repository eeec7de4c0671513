// Its threads must run at once.
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static int cells[8][40], done[2], posted, message, arrived;
static volatile int answered;

static int peek(int *flag) {
  int value;
#pragma omp atomic read seq_cst
  value = *flag;
  return value;
}

int main(void) {
#pragma omp parallel num_threads(2)
  for (int row = 1; row < 8; row++) {
    const int me = omp_get_thread_num();
    while (me > 0 && peek(&done[me - 1]) < row) {}
#pragma omp for schedule(static) nowait
    for (int i = 1; i < 40; i++) cells[row][i] = cells[row][i - 1] + cells[row - 1][i] + 1;
#pragma omp atomic write seq_cst
    done[me] = row;
  }

#pragma omp parallel sections
  {
    {
      while (!peek(&posted)) usleep(100);
      answered = message + 1;
    }
#pragma omp section
    {
      message = 41;
#pragma omp atomic write seq_cst
      posted = 1;
      while (!answered) {}
    }
  }

#pragma omp parallel num_threads(4)
  {
#pragma omp atomic seq_cst
    arrived++;
    while (peek(&arrived) < 4) {}
  }

  int ready[3] = {0};
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    for (int at = 0; !peek(&ready[at]); at = (at + 1) % 3) {}
  } else {
#pragma omp atomic write seq_cst
    ready[2] = 1;
  }
  printf("%d %d %d\n", cells[7][39], answered, arrived);
}
