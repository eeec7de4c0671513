# The program runs on unharmed when the profiler cannot.

build() {
  gcc -O2 "$PROGRAMS/sweep.c" -o plain
  tbda cc gcc -O2 "$PROGRAMS/sweep.c" -o app
}

expect_unharmed() { expect_equal "$(<stdout)" "$(./plain "$1")"; }

test_memory_limit_holds_and_makes_the_profile_partial() {
  build
  expect_status 0 tbda run --memory-limit 20 time -o peak -f %M ./app 32
  expect_unharmed 32
  expect_match 'memory limit is reached.*--memory-limit' stderr
  (($(<peak) < (32 + 20 + 10) * 1024))
  mv time.tbda app.tbda
  expect_report '.gaps == ["the memory limit was reached"] and loop_in("main").iterations > 0
    and all(.loops[]; .early_exits == 0)'
}

test_limit_below_what_the_runtime_starts_with_still_gives_a_profile() {
  build
  expect_status 0 tbda run --memory-limit 1 ./app 4
  expect_unharmed 4
  expect_report '.partial'
}

test_default_limit_follows_the_address_space() {
  build
  expect_status 0 prlimit --as=$((150 << 20)) tbda run ./app 48
  expect_unharmed 48
  expect_report '.partial'
}

test_bad_limit_in_the_environment_is_ignored() {
  build
  TBDA_MEMORY_LIMIT=2G expect_status 0 tbda run ./app 1
  expect_match 'TBDA_MEMORY_LIMIT=2G is ignored' stderr
  expect_report '.partial | not'
}

# A limit on the size of files stands in for a full disk.
test_trace_that_runs_out_of_room_is_partial() {
  build
  expect_status 0 prlimit --fsize=1000000 tbda run --trace app.trace ./app 8
  expect_unharmed 8
  expect_match 'cannot write .*make room' stderr
  tbda analyze app.trace -o app.tbda
  expect_report '.partial and loop_in("main").iterations > 0
    and all(.loops[]; .early_exits == 0)'
}

test_profile_without_room_leaves_no_file() {
  build
  prlimit --fsize=100 ./app 1 2>&1 | cat >output
  expect_match 'cannot write .*app\.[0-9]+\.tbda' output
  expect_match "^$(./plain 1)$" output
  expect_equal "$(ls -A | xargs)" 'app output plain'
}
