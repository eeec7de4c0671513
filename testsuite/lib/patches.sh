# For tests that build a patched program and compare it with the serial one.

# Empty or with a single thread a wrong clause shows at once; a race may need a few runs.
expect_serial_result() {
  ./serial "$@" >expected
  for threads in 1 2 4 4; do
    OMP_WAIT_POLICY=passive OMP_NUM_THREADS=$threads timeout 60 ./patched "$@" >got
    cmp got expected || fail "on '$*' with $threads threads: $(<got), for $(<expected)"
  done
}

# The machine that `expect_patch_builds` plans for. A test may set another.
MACHINE=(--fork-cost 200)

# expect_patch_builds FILE OPTIONS...: and runs as the serial program does, with one argument.
expect_patch_builds() {
  local compiler=gfortran
  [[ $1 == *.c ]] && compiler=gcc
  [[ $1 == *.cpp ]] && compiler=g++
  cat >"$1"
  "$compiler" "$@" -o serial
  tbda cc "$compiler" "$@" -o app
  tbda run -o app.tbda -- ./app >/dev/null
  tbda parallelize app.tbda "${MACHINE[@]}" --apply 2>summary
  "$compiler" -fopenmp "$@" -o patched
  expect_serial_result 1
}

# expect_declined FILE REASON OPTIONS...: of the program on standard input.
expect_declined() {
  cat >"$1"
  tbda cc "$([[ $1 == *.c ]] && echo gcc || echo gfortran)" "$1" "${@:3}" -o app
  tbda run -o app.tbda -- ./app >/dev/null
  expect_status 0 tbda parallelize app.tbda
  expect_empty stdout
  expect_match "declined .*$2" stderr
}
