// { dg-do run }
#include <stdatomic.h>
#include <stdio.h>
atomic_int counter, slots[8];
int flags[8];
int main(void) {
  for (int i = 0; i < 8; i++)  // @count
    atomic_fetch_add(&counter, i);  // { dg-final { flow counter from=here carrier=count count=7 } }
  for (int i = 0; i < 8; i++)  // { dg-final { no carries any } }
    atomic_store(&slots[i], atomic_load(&counter));
  for (int i = 0; i < 8; i++)  // { dg-final { no carries any } }
    flags[i] = __sync_bool_compare_and_swap(&flags[i], 0, 1);
  printf("%d %d\n", slots[7], flags[7]);
}
