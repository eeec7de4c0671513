// { dg-do run }
// Ten of a thousand iterations read what an earlier one wrote: worth speculating on.
#include <stdio.h>
int a[2000], from[1000];
int main(void) {
  for (int i = 0; i < 1000; i++)
    from[i] = i % 100 == 50 ? i - 7 : 1000 + i;
  for (int i = 0; i < 1000; i++)     // @loop { dg-final { loop verdict=speculative; var a class=speculative; var from class=read-only } }
    a[i] = a[from[i]] + 1;           // { dg-final { flow a from=here carrier=loop distances=7 count=10 probability=0.01 iteration_probability=0.01 } }
  printf("%d\n", a[950]);
}
