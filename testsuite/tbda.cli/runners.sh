# The runners count as passed only what ran and held.

# run_case DRIVER FILE: saves standard input as the case, and leaves its results in tbda.sum.
run_case() {
  cat >"$2"
  runtest --tool tbda --srcdir "$TESTSUITE" CASE="$PWD/$2" "$1" >runner.log 2>&1 </dev/null || (($? == 1))
}

summarise() { awk -f "$TESTSUITE/lib/summary.awk" tbda.sum; }

test_skips_and_excused_failures_are_counted_apart() {
  printf '%s\n' 'PASS: a' 'EXIT: 0' >tbda.sum
  expect_equal "$(summarise)" '1 passed, 0 failed'
  printf '%s\n' 'UNSUPPORTED: b' 'XFAIL: c' >>tbda.sum
  expect_equal "$(summarise | tail -1)" '1 passed, 0 failed, 2 skipped'
  printf '%s\n' 'UNSUPPORTED: b' 'EXIT: 0' >tbda.sum
  expect_status 1 summarise
}

test_skip_is_no_pass() {
  run_case cli.exp case.sh <<<'test_a() { skip no room; }'
  expect_match '^UNSUPPORTED: .* test_a: no room$' tbda.sum
  expect_no_match '^PASS' tbda.sum
}

test_no_failure_hides_in_a_script() {
  printf '%s\n' 'test_word() { expect_equal "$(false)" "$(false)"; }' \
    'test_file() { cmp <(false) <(false); }' 'test_list() { for x in $(false); do :; done; }' \
    'test_spaced () { false; }' 'test_twice() { false; }' 'test_twice() { true; }' | run_case cli.exp case.sh
  for name in word file list spaced twice; do expect_match "^FAIL: .* test_$name" tbda.sum; done
}

test_no_directive_is_passed_over() {
  run_case dg.exp case.c <<<'int main(void) {}  // {dg-final { loop }}'
  expect_match '^FAIL: case.c line 1 must hold one directive' tbda.sum
}

test_help_without_commands_is_noticed() {
  mkdir bin
  install /dev/stdin bin/tbda <<<'#!/bin/sh'
  { echo "source '$TESTSUITE/tbda.cli/manual.sh'"
    echo 'test_a() { test_every_command_and_option_is_described; }'; } | PATH=$PWD/bin:$PATH run_case cli.exp case.sh
  expect_match '^FAIL: .* test_a' tbda.sum
  expect_status 1 "$TESTSUITE/../packaging/manual.sh" "$TESTSUITE/../packaging/tbda.1.in" bin/tbda
  expect_match 'lists no command' stderr
}
