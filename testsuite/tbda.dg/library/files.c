// Reading a file writes as much of the buffer as was read.
// { dg-do run }
#include <stdio.h>
char buffer[64];
int main(void) {
  FILE *file = tmpfile();
  buffer[0] = 'a';  // @early
  buffer[40] = 'b';  // @late
  fwrite(buffer, 4, 2, file);  // { dg-final { flow buffer from=early; no flow from=late } }
  rewind(file);
  size_t items = fread(buffer, 2, 32, file);  // @read { dg-final { output buffer from=early; no output from=late } }
  int first = buffer[7];  // { dg-final { flow buffer from=read } }
  int second = buffer[8];  // { dg-final { no flow buffer } }
  printf("%zu %d %d\n", items, first, second);
}
