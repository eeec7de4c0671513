# tbda.h

test_fresh_bytes_have_no_history_and_the_call_is_not_opaque() {
  profile -O2 "$PROGRAMS/pool.c"
  expect_report 'carried("announced"; "output") == 0 and carried("silent"; "output") == 18
    and loop_in("announced").opaque_calls == [] and (.partial | not)'
}

test_pause_hides_accesses_and_says_so() {
  tbda cc gcc "$PROGRAMS/pool.c" -o app
  tbda run ./app pause
  expect_report 'carried("silent"; "output") == 9 and loop_in("silent").iterations == 20
    and .gaps == ["the program paused profiling"]'
}

test_header_needs_no_library() {
  eval "$(tbda env)"
  for compiler in 'gcc -std=c99' 'gcc -no-pie' 'g++ -std=c++98 -x c++'; do
    $compiler -O2 -Wall -pedantic -Werror "$PROGRAMS/pool.c" -o plain
    ./plain pause
  done
}
