// Both ends in different calls: only the loops that they share are in the vector.
// { dg-do run }
#include <stdio.h>
int buffer[8], sums[20];
static void produce(int step) {
  for (int k = 0; k < 8; k++)  // { dg-final { loop invocations=20 iterations=160; no carries any } }
    buffer[k] = step + k;  // @put { dg-final { output buffer from=here carrier=steps distances=1,0 count=152 } }
}
static int consume(void) {
  int sum = 0;
  for (int k = 0; k < 8; k++)
    sum += buffer[k];  // { dg-final { flow buffer from=put carrier=none distances=0 count=160 } }
  return sum;
}
int main(void) {
  for (int step = 0; step < 20; step++) {  // @steps { dg-final { no carries flow; carries anti buffer } }
    produce(step);
    sums[step] = consume();
  }
  printf("%d\n", sums[19]);
}
