// Evaluates random trees by functions that all call each other, along ever new paths.
#include <stdio.h>
#include <stdlib.h>

unsigned calls;

extern unsigned (*const operators[6])(int);

#define NODE(name, sign)                                                           \
  static unsigned name(int depth) {                                                \
    calls++;                                                                       \
    return depth == 0 ? 1 : operators[rand() % 6](depth - 1) sign(unsigned) depth; \
  }
NODE(add, +)
NODE(subtract, -)
NODE(multiply, *)
NODE(both, &)
NODE(either, |)
NODE(one_of, ^)

unsigned (*const operators[6])(int) = {add, subtract, multiply, both, either, one_of};

int main(void) {
  for (int tree = 0; tree < 20000; tree++) add(9);
  printf("%u\n", calls);
}
