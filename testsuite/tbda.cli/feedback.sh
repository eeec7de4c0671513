# A profile in a later compile.

FEEDBACK=$PROGRAMS/feedback

# feed COMPILER ARGUMENTS...: builds `fed` with app.tbda, and leaves the remarks in stderr.
feed() {
  expect_status 0 tbda cc --use app.tbda "$@" -O3 -fchecking=2 -fopt-info-vec-optimized-missed -o fed
}

# expect_remark FUNCTION FILE PATTERN: on the first loop of the function.
expect_remark() {
  local line
  line=$(awk "/ $1\\(/ { found = 1 } found && /for \\(/ { print NR; exit }" "$2")
  expect_match "${2##*/}:$line:[0-9]+: $3" stderr
}

test_versioned_loops_give_the_serial_result_for_any_overlap() {
  local loops=$TESTSUITE/../bench/feedback/loops.h source=$FEEDBACK/overlaps.c
  profile -I"$TESTSUITE/.." "$source"
  gcc -I"$TESTSUITE/.." "$source" -o serial
  local limit=--param=vect-max-version-for-alias-checks=10  # GCC 12's; later ones test more pairs
  gcc -I"$TESTSUITE/.." "$source" -O3 $limit -fopt-info-vec-optimized=plain.txt -o plain
  expect_no_match 'loops\.h.*loop vectorized' plain.txt

  feed gcc -I"$TESTSUITE/.." "$source" -g $limit
  for loop in blend advance differ append; do
    expect_remark $loop "$loops" 'optimized: tbda: loop versioned'
    expect_remark $loop "$loops" 'optimized: loop vectorized'
  done
  for loop in shift strided swap_colours brighten fill; do
    expect_remark $loop "$source" 'optimized: tbda: loop versioned'
  done
  cmp <(./serial 2000) <(./fed 2000)
  (ldd fed; nm fed) >symbols
  expect_no_match "libtbda|__tbda" symbols
}

test_containers_and_link_time_optimisation() {
  tbda cc g++ "$FEEDBACK/containers.cpp" -o app
  tbda run -o app.tbda -- ./app >apart.txt
  for flag in -fno-lto -flto; do
    feed g++ "$FEEDBACK/containers.cpp" $flag
    expect_remark apply "$FEEDBACK/containers.cpp" 'optimized: loop vectorized'
    cmp apart.txt <(./fed)
    cmp <(tbda run -o other.tbda -- ./app same) <(./fed same)
  done
}

test_each_refusal_is_a_remark() {
  local source=$FEEDBACK/declined.c
  profile "$source" >expected
  feed gcc "$source"
  expect_remark chain "$source" 'missed: tbda: .*the run saw its iterations depend'
  expect_remark scatter "$source" 'missed: tbda: .*does not advance by a fixed step'
  expect_remark unused "$source" 'missed: tbda: .*never ran'
  expect_remark brief "$source" 'missed: tbda: .*too short'
  expect_no_match 'warning|tbda: loop versioned' stderr
  cmp expected <(./fed)
}

test_dropping_edges_is_an_opt_in_that_warns() {
  local source=$FEEDBACK/declined.c
  profile "$source"
  feed gcc "$source" -fplugin-arg-tbda-drop-below=0.01
  expect_remark scatter "$source" 'warning: .*without a test'
  expect_remark scatter "$source" 'optimized: tbda: dependences dropped'
  expect_equal "$(grep -c warning stderr)" 1
}

test_stale_profile_warns_and_changes_nothing() {
  cp "$FEEDBACK/containers.cpp" app.cpp
  tbda cc g++ app.cpp -o app
  tbda run -o app.tbda -- ./app
  echo '// changed' >>app.cpp
  expect_status 0 tbda cc --use app.tbda g++ -O3 -S app.cpp -o fed.s
  expect_equal "$(grep -c 'warning: .*stale' stderr)" 1
  g++ -O3 -S app.cpp -o plain.s
  cmp plain.s fed.s
}

test_bad_arguments_are_named() {
  local source=$FEEDBACK/declined.c
  expect_status 1 tbda cc --use absent.tbda gcc -c "$source"
  expect_match 'absent\.tbda' stderr
  expect_status 1 tbda cc --use "$source" gcc -c "$source"
  expect_match 'is not a TBDA profile' stderr
  profile "$source"
  expect_status 1 tbda cc --use app.tbda gcc -c "$source" -fplugin-arg-tbda-drop-below=2
  expect_match 'from 0 to 1' stderr
  expect_status 1 tbda cc gcc -c "$source" -fplugin-arg-tbda-drop-below=0.1
  expect_match 'needs .*use' stderr
}
