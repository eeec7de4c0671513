// The checking forms of glibc give what the plain ones do, at the user's line.
// { dg-do run }
// { dg-options "-D_FORTIFY_SOURCE=2 -Wno-cpp" }
#include <stdio.h>
#include <string.h>
char rows[10][16], name[16];
int main(int argc, char **argv) {
  (void)argv;
  for (int i = 1; i < 10; i++)  // @copy
    memcpy(rows[i], rows[i - 1], 8 + argc);  // { dg-final { flow rows from=here carrier=copy count=8 } }
  for (int i = 0; i < 10; i++) {  // { dg-final { carries output name; no carries flow name } }
    sprintf(name, "row %d", i);  // @print
    strcpy(rows[i], name);  // { dg-final { flow name from=print count=10 } }
  }
  printf("%s!\n", rows[9]);  // { dg-final { flow rows } }
}
