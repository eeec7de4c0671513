# What the scripts in tbda.cli share. A test fails at the first command that does.

set -Eeuo pipefail
shopt -s inherit_errexit

# Bash drops the status of `$(…)` in a word and of `<(…)`, so that two failed commands would compare
# equal. The runner finds their failures in this file.
FAILURES=$PWD.failures
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from $BASH_COMMAND" >>"$FAILURES"' ERR

# skip REASON: ends a test that this machine cannot run.
SKIPPED=$PWD.skipped
skip() {
  echo "$*" >"$SKIPPED"
  exit 0
}

fail() {
  local frame=0
  {
    echo "$*"
    while caller $((frame++)); do :; done
  } >>"$FAILURES"
  exit 1
}

# expect_status STATUS COMMAND...: leaves the command's output in the files stdout and stderr.
expect_status() {
  local wanted=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  [[ $status == "$wanted" ]] || fail "status $status, not $wanted, from $*: $(<stderr)"
}

# expect_error PATTERN COMMAND...: it is refused as bad usage or input, on standard error alone.
expect_error() {
  expect_status 2 "${@:2}"
  expect_match "$1" stderr
  expect_empty stdout
}

# expect_match PATTERN FILE and expect_no_match PATTERN FILE, with extended regular expressions.
expect_match() { grep -Eq -- "$1" "$2" || fail "no '$1' in $2: $(<"$2")"; }
expect_no_match() { [[ -f $2 ]] && ! grep -E -- "$1" "$2" >&2 || fail "'$1' in $2"; }

expect_empty() { [[ -f $1 && ! -s $1 ]] || fail "$1 is not empty: $(<"$1")"; }
expect_equal() { [[ $1 == "$2" ]] || fail "'$1' is not '$2'"; }

# expect_json FILTER FILE: jq finds the filter true.
expect_json() { [[ $(jq "$1" "$2") == true ]] || fail "not true of $2: $1"; }

# profile SOURCE FLAGS...: builds the C program as app, and runs it to make app.tbda.
profile() {
  tbda cc gcc "$@" -o app
  tbda run -o app.tbda -- ./app
}

PROGRAMS=$TESTSUITE/tbda.cli/programs

# need_plain_build FLAGS...: skips the test if the compiler makes no working program even without TBDA.
need_plain_build() {
  gcc "$@" "$PROGRAMS/chain.c" -o plain && ./plain || skip "this GCC does not work with $*"
}

# expect_report FILTER [PROFILE]: true of the JSON report, by default of app.tbda. In the filter,
# `loop_in("f")` is the first loop of the function f, and `carried("f"; "flow")` counts its pairs.
expect_report() {
  tbda report --format=json "${2:-app.tbda}" -o report.json
  expect_json 'def loop_in(f): first(.loops[] | select(.function == f));
    def carried(f; k): loop_in(f).id as $loop
      | [.edges[] | select(.carrier == $loop and .kind == k).count] | add // 0;
    '"$1" report.json
}

# expect_chain RUNS [PROFILE]: the profile is whole, and holds so many runs of programs/chain.h.
expect_chain() {
  expect_report "(.partial | not) and loop_in(\"chain\").iterations == 100 * $1
    and carried(\"chain\"; \"flow\") == 99 * $1" "${2:-app.tbda}"
}

# expect_death RUNS: the same, but the profile says that the run died.
expect_death() {
  expect_report "(.gaps | length == 1 and (.[0] | test(\"^the run died of SIG\")))
    and loop_in(\"chain\").iterations == 100 * $1 and carried(\"chain\"; \"flow\") == 99 * $1"
}

# await COMMAND...: until it succeeds.
await() {
  for _ in {1..1200}; do
    "$@" && return
    sleep 0.05
  done
  fail "never true: $*"
}
