// A format that only the run knows is followed there, as far as it is understood.
// { dg-do run }
#include <stdarg.h>
#include <stdio.h>
char rows[9][16] = {"a"}, names[8][4];
const char *plain = "%.3s%d", *numbered = "%1$s";
int counts[8];
static void print(char *out, const char *format, ...) {
  va_list list;
  va_start(list, format);
  vsnprintf(out, 16, format, list);
  va_end(list);
}
int main(void) {
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=parallel; var names class=read-only } }
    snprintf(rows[i], 16, plain, names[i], i);
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=parallel; no carries any } }
    print(rows[i], "%g%s%n", 0.5, names[i], &counts[i]);
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=sequential; carries flow } }
    print(rows[i + 1], plain, rows[i], i);
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=unknown } }
    print(rows[i], numbered, names[i]);
  for (int i = 0; i < 8; i++)  // { dg-final { loop verdict=unknown } }
    snprintf(rows[i], 16, "%ls", L"wide");
  int end = 0;
  for (int i = 0; i < 8; i++) {  // { dg-final { loop verdict=sequential; carries flow end } }
    sscanf(i % 2 == 0 ? "1," : "2;", "%d,%n", &counts[i], &end);
    counts[i] += end;
  }
  printf("%s %d\n", rows[8], counts[7]);
}
