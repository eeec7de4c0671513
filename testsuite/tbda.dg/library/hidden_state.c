// I/O and a library's own state order the iterations; mathematics and the allocator do not.
// { dg-do run }
// { dg-options "-lm" }
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
double values[10];
char words[] = "a b c d";
static void take(int count, ...) {
  va_list rest;
  va_start(rest, count);
  for (int i = 0; i < count; i++)  // { dg-final { carries flow rest } }
    values[i] = va_arg(rest, double);
  va_end(rest);
}
int main(void) {
  for (int i = 0; i < 10; i++)  // { dg-final { carries flow rand() } }
    values[i] = rand() % 4;
  for (int i = 0; i < 10; i++) {  // { dg-final { no carries any } }
    double *box = malloc(sizeof *box);
    int exponent;
    *box = sqrt(values[i]) + frexp(values[i], &exponent);
    values[i] = *box + exponent;
    free(box);
  }
  for (int i = 0; i < 4; i++)  // { dg-final { carries flow strtok() } }
    values[i] = *strtok(i == 0 ? words : NULL, " ");
  take(3, 1.0, 2.0, 3.0);
  for (int i = 0; i < 10; i++)  // { dg-final { carries flow I/O } }
    putchar('0' + (int)values[i] % 10);
}
