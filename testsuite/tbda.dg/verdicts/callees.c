// What callees do to a loop, through counters, recursion and things that the run cannot see.
// { dg-do run }
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>
int out[400], next, nodes, order, depth_of[64];
volatile int port;
static void emit(int count) { for (int j = 0; j < count; j++) out[next++] = j; }
static void emit_through(int *at, int count) { for (int j = 0; j < count; j++) out[(*at)++] = j; }
static void restart(int i) { if (i == 4) next = 0; }
static void count(int depth) {
  nodes++;
  if (depth == 0) return;
  for (int i = 0; i < 3; i++) count(depth - 1);  // { dg-final { loop verdict=parallel; var nodes class=reduction } }
}
static void number(int depth) {
  for (int i = 0; i < 2; i++) {                  // { dg-final { loop verdict=sequential } }
    order++;
    depth_of[order] = depth;
    if (depth > i) number(depth - 1);
  }
}
static int square(int v) { static int scratch; scratch = v; return scratch * scratch; }
static int remember(int v) { static int last; int before = last; last = v; return before; }
static int add(int count, ...) {
  va_list list;
  va_start(list, count);
  for (int i = 0; i < count; i++)                // { dg-final { loop verdict=sequential } }
    out[i] = va_arg(list, int);
  va_end(list);
  return out[1];
}
int main(void) {
  for (int i = 0; i < 10; i++) { next++; emit(i % 3); }             // { dg-final { loop verdict=sequential } }
  int at = 0;
  for (int i = 0; i < 10; i++) { at++; emit_through(&at, i % 3); }  // { dg-final { loop verdict=sequential } }
  for (int i = 0; i < 10; i++) { next++; restart(i); }              // { dg-final { loop verdict=sequential } }
  count(3);
  number(3);
  for (int i = 0; i < 10; i++) out[i] = square(i);    // { dg-final { loop verdict=parallel; var scratch class=private fits_clause=false } }
  for (int i = 0; i < 10; i++) out[i] = remember(i);  // { dg-final { loop verdict=sequential } }
  for (int i = 0; i < 10; i++) out[i] = getppid() > 0;  // { dg-final { loop verdict=unknown safe_vector_length=1 } }
  for (int i = 0; i < 10; i++) out[i] = port;           // { dg-final { loop verdict=unknown } }
  for (int i = 0; i < 10; i++) __asm__ volatile("");    // { dg-final { loop verdict=unknown } }
  for (int i = 0; i < 100; i++)                         // { dg-final { loop verdict=speculative } }
    if (i == 50) puts("half");
  printf("%d %d %d %d %d\n", next, at, nodes, depth_of[3], add(3, 1, 2, 3));
}
