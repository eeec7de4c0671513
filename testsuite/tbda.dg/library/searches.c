// A search touches the bytes up to what it finds.
// { dg-do run }
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char text[16] = "one two", copy[16];
int main(int argc, char **argv) {
  (void)argv;
  text[1] = 'n';  // @early
  text[6] = 'o';  // @late
  char *end = memccpy(copy, text, ' ', 15 + argc);  // @copy { dg-final { flow text from=early; no flow from=late } }
  int sum = copy[3];  // { dg-final { flow copy from=copy } }
  sum += copy[4];  // { dg-final { no flow copy } }
  sum += memmem(text, 16, "e t", 3) != NULL;  // { dg-final { flow text from=early; no flow from=late } }
  sum += memmem(text, 16, "ten", 3) != NULL;  // { dg-final { flow text from=late } }
  char *rest = text;
  while (strsep(&rest, " ") != NULL)  // { dg-final { loop iterations=2; carries flow rest } }
    sum++;
  for (int i = 0; i < 4; i++)  // { dg-final { carries output errno } }
    errno = i;
  printf("%d %d\n", sum, (int)(end - copy));
}
