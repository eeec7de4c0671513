// Variables that the loop reaches under another name, or as another type.
// inputs: other
#include <stdio.h>
#include <string.h>

enum { count = 4000 };
int shifts[count], marks[count];
unsigned cells[2 * count], words[4], values[count];
long sums[count + 1];
__thread int own_start;
struct Flexible {
  int scratch;
  int tail[];
} flexible = {0, {5, 6}};

static void through_a_member(void) {
  // expect: declined
  for (int i = 0; i < count; i++) {
    int shift = 0;
    struct {
      int* to;
    } view = {&shift};
    *view.to = shifts[i];
    cells[i + shift] = cells[i + shift] * 3 + i;
  }
}

static long running_sum_is_read(void) {
  long sum = 0;
  // expect: declined
  for (int i = 0; i < count; i++) {
    sum += i;
    if (shifts[i]) sums[i] += *(long*)__builtin_assume_aligned(&sum, 8);
  }
  return sum;
}

static void as_bytes(void) {
  // expect: declined
  for (int i = 0; i < count; i++) ((unsigned char*)words)[values[i] % 16] += 9;
}

static void as_unsigned(int* tops) {
  // expect: declined
  for (int i = 0; i < count; i++) {
    unsigned* top = (unsigned*)tops + i % 4;
    *top = values[i] > *top ? values[i] : *top;
  }
}

static void moving_section(long* at) {
  // expect: declined
  for (int i = 0; i < count; i++) {
    at[0] += values[i];
    at[1] += values[i];
    at++;
  }
}

static int last_by_memcpy(void) {
  int last = -1;
  // expect: declined
  for (int i = 0; i < count; i++)
    if (values[i] % 1000 == 7) memcpy(&last, &i, sizeof last);
  return last;
}

static unsigned* own_table(void) {
  static unsigned values[count + 1];
  return values;
}

static void from_a_hidden_static(unsigned* to) {
  // expect: declined
  for (int i = 0; i < count; i++) to[i] = own_table()[i] + 1;
}

int main(int argc, char** argv) {
  for (int i = 0; i < count; i++) shifts[i] = argc > 1 ? count - i : 0;
  for (int i = 0; i < count; i++) values[i] = i * 2654435761U;
  int tops[4] = {0};
  through_a_member();
  as_bytes();
  as_unsigned(tops);
  moving_section(sums);
  printf("%ld %d", running_sum_is_read(), last_by_memcpy());
  from_a_hidden_static(argc > 1 ? own_table() + 1 : values);
  own_start = count / 2;
  // expect: declined .*thread-local own_start
  for (int i = own_start; i < count; i++) marks[i] += 1;
  // expect: declined .*more than its bytes
  for (int i = 0; i < count; i++) {
    flexible.scratch = i;
    marks[i] += flexible.scratch + flexible.tail[1];
  }
  printf(" %u %u %d %ld %u %d\n", cells[count], words[1], tops[2], sums[count - 3],
         own_table()[count], marks[9]);
}
