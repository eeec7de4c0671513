// The plain program's tail calls are jumps and take no stack. Instrumented, they are calls.
// { dg-do run }
#include <stdio.h>
#ifdef __OPTIMIZE__
#pragma GCC optimize "optimize-sibling-calls"
enum { depth = 1000000 };
#else
enum { depth = 1000 };
#endif
__attribute__((noinline)) int is_even(long n);
__attribute__((noinline)) int is_odd(long n) { return n == 0 ? 0 : is_even(n - 1); }
int is_even(long n) { return n == 0 ? 1 : is_odd(n - 1); }
int main(void) {
  for (int i = 0; i < 2; i++)  // { dg-final { loop iterations=2 } }
    printf("%d\n", is_even(depth + i));
}
