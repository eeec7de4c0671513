# `tbda run --only` and `--sample`: less is observed, and no verdict rests on what was not.

run_with() {
  tbda cc gcc -O2 "$PROGRAMS/phases.c" -o app
  expect_status 0 tbda run "$@" -- ./app
}

test_a_chosen_loop_is_judged_and_the_others_are_not() {
  run_with --only spread
  expect_match 'partial: the run observed only the loops of spread' stderr
  expect_report '.partial and loop_in("spread").verdict == "parallel"
    and loop_in("recur").verdict == "unknown" and loop_in("recur").iterations == 20 * 99
    and loop_in("main").verdict == "unknown" and carried("main"; "output") == 0'
}

test_a_loop_is_named_by_its_file_and_line() {
  run_with --only "phases.c:$(grep -n 'b\[i - 1\]' "$PROGRAMS/phases.c" | cut -d: -f1)"
  expect_report 'carried("recur"; "flow") == 20 * 98 and loop_in("spread").verdict == "unknown"'
}

test_a_chosen_loop_takes_its_callees_along() {
  run_with --only main --only programs/none.c
  expect_match '--only programs/none.c names no loop' stderr
  expect_no_match '--only main names' stderr
  expect_report 'carried("recur"; "flow") == 20 * 98 and carried("main"; "output") > 0'
}

test_a_private_variable_needs_the_reads_after_its_loop() {
  run_with --only leave_last
  expect_report 'loop_in("leave_last").verdict == "unknown"'
}

test_samples_refute_and_never_confirm() {
  run_with --sample 8
  expect_report 'carried("recur"; "flow") == 3 * 98 and loop_in("recur").verdict == "sequential"
    and loop_in("spread").verdict == "unknown"'
}

test_bad_selections_are_refused() {
  expect_error 'at least 1' tbda run --sample 0 -- true
  expect_error 'needs a name' tbda run --only '' -- true
  expect_error 'without --trace' tbda run --only main --trace app.trace -- true
}
