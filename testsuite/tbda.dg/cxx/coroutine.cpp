// A coroutine that suspends in a loop leaves the loops of its caller right.
// { dg-do run }
// { dg-options "-std=c++20" }
#include <coroutine>
#include <cstdio>
struct Numbers {
  struct promise_type {
    int value = 0;
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { value = next; return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
int cells[8], total;
Numbers squares() {
  int sum = 0;
  for (int i = 0; i < 5; i++) {  // { dg-final { loop invocations=1 iterations=5 } }
    sum += i;  // { dg-final { flow sum from=here count=4 } }
    for (int k = 0; k < 8; k++)  // { dg-final { loop invocations=5 iterations=40; no carries any cells } }
      cells[k] = i * i;
    co_yield cells[7];
  }
}
int main() {
  Numbers numbers = squares();
  for (int n = 0; n < 6; n++) {  // @take { dg-final { loop invocations=1 iterations=6 } }
    numbers.handle.resume();
    total += numbers.handle.promise().value;  // { dg-final { flow total from=here carrier=take count=5 } }
  }
  numbers.handle.destroy();
  std::printf("%d\n", total);
}
