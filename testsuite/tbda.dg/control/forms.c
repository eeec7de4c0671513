// Every form of loop has its own line and its true trip count.
// { dg-do run }
#include <stdio.h>
int a[100];
int main(int argc, char **argv) {
  (void)argv;
  int i = 0, j = 0;
  do  // { dg-final { loop invocations=1 iterations=3 } }
    do  // { dg-final { loop invocations=3 iterations=12 } }
      a[j]++;
    while (++j % 4 != 0);
  while (++i < 3);
  while (argc > 0) {  // { dg-final { loop invocations=1 iterations=1 } }
    a[0]++;
    break;
  }
  while (1) {  // { dg-final { loop invocations=1 iterations=7 } }
    if (++i == 10) break;
  }
  for (i = 0; i < 20 && a[i] > 0; i++) {  // { dg-final { loop iterations=12 } }
    if (i % 2) continue;
    a[i + 50] = 1;
  }
  for (i = 0; i < argc - 1; i++)  // { dg-final { loop invocations=1 iterations=0 } }
    a[i] = 0;
  for (i = 0; i < 5; i++)  // { dg-final { loop iterations=3 } }
    for (j = 0; j < 5; j++)  // { dg-final { loop invocations=3 iterations=12 } }
      if (i == 2 && j == 1) goto found;
found:
  i = 0;
again:  // { dg-final { loop iterations=4; carries flow a } }
  a[99] += i;
  if (++i < 4) goto again;
  printf("%d %d\n", a[99], a[0]);
}
