// Dependences are between bytes, whatever the types that reach them.
// { dg-do run }
#include <complex.h>
#include <stdio.h>
typedef int quad __attribute__((vector_size(16)));
union { long whole; short parts[4]; } mixed;
struct { unsigned a : 3, b : 5; int apart; unsigned c : 1; } bits;
struct big { int cells[20]; } original;
double complex z;
quad vector;
int sink;
__attribute__((noinline)) static int last_cell(struct big copy) { return copy.cells[19]; }
int main(void) {
  for (int i = 0; i < 4; i++)  // { dg-final { no carries any } }
    mixed.parts[i] = i;  // @parts
  sink = mixed.whole;  // { dg-final { flow mixed from=parts count=4 } }
  bits.a = 1;  // @a
  bits.apart = 2;  // @apart
  bits.c = 1;  // @c
  sink = bits.b;  // { dg-final { flow bits from=a count=1; no flow from=apart; no flow from=c } }
  if (bits.a == 1 && bits.b == 0)  // { dg-final { flow bits from=a; no flow from=apart } }
    sink = 0;
  __real__ z = 1;  // @real
  __imag__ z = 2;  // @imaginary
  sink = __imag__ z;  // { dg-final { flow z from=imaginary; no flow from=real } }
  vector = (quad){1, 2, 3, 4};  // @vector
  vector[1] = 7;  // @lane
  sink = vector[2];  // { dg-final { flow vector from=vector; no flow from=lane } }
  original.cells[3] = 3;  // @cell
  sink += last_cell(original);  // { dg-final { flow original from=cell count=1 } }
  printf("%d\n", sink);
}
