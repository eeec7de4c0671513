// A jump out of nested calls and loops leaves the stack of loops right.
// { dg-do run }
#include <setjmp.h>
#include <stdio.h>
jmp_buf back;
int total, cells[4];
__attribute__((noinline)) static void search(int wanted) {
  for (int k = 0; k < 4; k++) {  // { dg-final { loop invocations=4 iterations=10 } }
    if (k == wanted) longjmp(back, 1);
  }
}
int main(void) {
  for (volatile int i = 0; i < 4; i++) {  // @outer { dg-final { loop invocations=1 iterations=4 } }
    if (setjmp(back) == 0) search(i);
    total += i;  // { dg-final { flow total from=here carrier=outer distances=1 count=3 } }
  }
  printf("%d\n", total);
}
