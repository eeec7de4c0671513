test_streams_arguments_and_status_pass_through() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  expect_status 5 tbda run -o app.tbda sh -c './app; cat; echo "$@" >&2; exit 5' sh -o '[a,b]' '' <<<in
  expect_equal "$(<stdout)" $'100\nin'
  expect_equal "$(<stderr)" '-o [a,b] '
  expect_chain 1
}

test_profile_is_named_after_the_program_and_nothing_else_is_left() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  mkdir temporary
  TMPDIR=temporary tbda run ./app
  expect_equal "$(find . -mindepth 1 | sort | xargs)" './app ./app.tbda ./temporary'
}

test_process_tree_gives_one_profile() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  tbda run -o app.tbda -- sh -c './app & ./app; cd /; "$OLDPWD/app"; wait'
  expect_chain 3
}

test_runs_alike_give_the_same_bytes() {
  profile "$PROGRAMS/chain.c"
  tbda run -o again.tbda ./app
  cmp app.tbda again.tbda
}

test_program_on_its_own_writes_into_the_folder_where_it_started() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  ./app chdir &
  wait $!
  expect_chain 1 "app.$!.tbda"
}

test_exec_on_its_own_keeps_both_profiles() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  ./app execv &
  expect_status 7 wait $!
  expect_chain 1 "app.$!.tbda"
  expect_chain 1 "app.$!.2.tbda"
}

test_functions_that_never_ran_are_listed() {
  echo 'void idle(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }' >idle.c
  profile "$PROGRAMS/chain.c" idle.c
  expect_report 'loop_in("idle").invocations == 0'
}

test_program_without_the_plugin_is_explained() {
  expect_error 'true ran no instrumented code.*tbda cc' tbda run true
  [[ ! -e true.tbda ]]
  expect_status 1 tbda run false
  expect_match 'tbda cc' stderr
}

test_program_that_cannot_start_is_named() {
  expect_error 'cannot run \./absent: No such file' tbda run ./absent
  touch here
  expect_error 'write \./here' tbda run here
  expect_error 'required' tbda run -o app.tbda
}

test_bad_output_is_refused_before_the_run() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  expect_error 'cannot write absent/app\.tbda: No such file' tbda run -o absent/app.tbda ./app
  expect_error 'cannot write \.: Is a directory' tbda run -o . ./app
  expect_error 'would overwrite \./app' tbda run -o app ./app
  expect_error 'would overwrite same' tbda run -o same --trace same ./app
  expect_error 'plain file' tbda run --trace /dev/null ./app
  expect_error 'at least 1' tbda run --memory-limit 0 ./app
}

test_results_are_kept_when_the_output_fails_at_the_end() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  TMPDIR=. expect_status 2 tbda run -o /dev/full ./app
  expect_match 'No space left' stderr
  expect_chain 1 "$(sed -n 's/.* are kept in //p' stderr)"/*
}

test_output_follows_a_link() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  touch app.tbda
  ln -s app.tbda link
  tbda run -o link ./app
  expect_chain 1
}
