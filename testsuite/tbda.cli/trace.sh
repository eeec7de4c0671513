record() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  tbda run --trace app.trace ./app
}

test_trace_gives_the_same_profile_without_the_program() {
  tbda cc gcc -O2 "$PROGRAMS/sweep.c" -o app
  tbda run -o online.tbda ./app 4
  tbda run --trace app.trace ./app 4
  [[ ! -e app.tbda ]]
  rm app
  tbda analyze app.trace -o replayed.tbda
  cmp online.tbda replayed.tbda
}

test_trace_holds_all_threads_and_processes() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  tbda cc gcc -fopenmp "$TESTSUITE/tbda.dg/process/openmp.c" -o threads
  local tree='for way in fork execv failed_exec crash pthread_exit; do ./app $way; done; ./threads'
  tbda run -o online.tbda sh -c "$tree"
  tbda run -o app.tbda --trace app.trace sh -c "$tree"
  expect_death 9
  cmp online.tbda app.tbda
}

test_all_pairs_relate_more_than_the_latest_write() {
  echo 'int x; int main(void) { for (int i = 0; i < 10; i++) x = i; }' >app.c
  tbda cc gcc app.c -o app
  tbda run --trace app.trace -o direct.tbda ./app
  tbda analyze app.trace -o all.tbda --pairs=all
  expect_report 'carried("main"; "output") == 9' direct.tbda
  expect_report '.pairs == "all" and carried("main"; "output") == 45' all.tbda
}

test_trace_of_a_killed_process_is_partial() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  expect_status 137 tbda run --trace app.trace ./app flush killed
  tbda analyze app.trace -o app.tbda
  expect_report '.partial and loop_in("chain").iterations == 100'
  tbda run --trace app.trace -o app.tbda ./app killed_child
  expect_report '.partial and loop_in("chain").iterations == 100'
}

test_bad_traces_are_refused() {
  record
  tbda run ./app
  : >empty
  head -c -16 app.trace >short
  { head -c 60 app.trace; printf '????'; tail -c +65 app.trace; } >changed
  { head -c 8 app.trace; printf '\7\0\0\0'; } >newer
  expect_error 'cannot read absent: No such file' tbda analyze absent -o out
  expect_error 'empty is empty, not a trace' tbda analyze empty -o out
  expect_error 'short is truncated' tbda analyze short -o out
  expect_error 'changed is damaged' tbda analyze changed -o out
  expect_error 'newer has format version 7.*newer TBDA' tbda analyze newer -o out
  expect_error 'app\.tbda is a profile, not a trace' tbda analyze app.tbda -o out
  expect_error '/dev/zero is not a TBDA trace' tbda analyze /dev/zero -o out
  [[ ! -e out ]]
}

test_analysis_never_overwrites_its_trace() {
  record
  expect_error 'would overwrite' tbda analyze app.trace -o ./app.trace
}
