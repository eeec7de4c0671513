# The engine counts what repeats and folds recursion, and the results stay exact.

test_steps_and_elements_that_repeat_are_counted_exactly() {
  for level in -O0 -O2; do
    profile "$level" "$PROGRAMS/elements.c"
    expect_report 'loop_in("sweep").iterations == 30 * 2000
      and loop_in("square_sum").iterations == 30 * 2000 * 4
      and carried("main"; "flow") == 29 * 2000 and carried("main"; "output") == 29 * 2000
      and carried("main"; "anti") == 1 and carried("sweep"; "flow") == 1
      and loop_in("sweep").witness.distance == 3'
  done
}

test_functions_that_call_each_other_need_little_memory() {
  tbda cc gcc -O2 "$PROGRAMS/expressions.c" -o app
  tbda run -o app.tbda --memory-limit 48 -- ./app
  expect_report '(.partial | not) and loop_in("main").iterations == 20000'
}

test_an_empty_loop_needs_little_memory() {
  echo 'int main(void) { for (long i = 0; i < 20000000000; i++) {} }' >empty.c
  tbda cc gcc -O2 empty.c -o app
  tbda run -o app.tbda --memory-limit 48 -- ./app
  expect_report '(.partial | not) and loop_in("main").iterations == 20000000000'
}

test_a_long_run_shows_its_progress_on_a_terminal() {
  cat >slow.c <<'END'
#include <unistd.h>
int a[50000];
int main(void) {
  for (int step = 0; step < 12; step++) {
    usleep(500000);
    for (int i = 0; i < 50000; i++) a[i ^ step] += i;
  }
}
END
  tbda cc gcc -O2 slow.c -o app
  tbda run -o piped.tbda -- ./app 2>stderr &
  script -qec 'tbda run -o app.tbda -- ./app' terminal </dev/null
  wait $!
  expect_match 'the program is in iteration [0-9]+ of the loop at slow.c:4' terminal
  expect_empty stderr
}
