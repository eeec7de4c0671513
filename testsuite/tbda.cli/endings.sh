# Each way to end keeps the profile and the program's own status, however the runtime is linked.

ulimit -c 0

# expect_endings STATUS RUNS WAY...
expect_endings() {
  local linking way
  [[ -e endings.o ]] || tbda cc gcc -w -c "$PROGRAMS/endings.c"
  for linking in -pie -static; do
    [[ -e app$linking ]] || tbda cc gcc "$linking" endings.o -o "app$linking"
    ln -f "app$linking" app
    for way in "${@:3}"; do
      echo "$way, linked with $linking"
      rm -f app.tbda
      expect_status "$1" tbda run ./app "$way"
      if (($1 > 128)); then expect_death "$2"; else expect_chain "$2"; fi
    done
  done
}

test_exits() {
  expect_endings 7 1 return _exit _Exit quick_exit
  expect_endings 0 1 close
  expect_endings 0 2 atexit pthread_exit flush
}

test_execs() {
  expect_endings 7 2 execv execvp execve execvpe fexecve execveat execl execlp execle
  expect_endings 0 2 failed_exec
}

test_children() { expect_endings 0 2 fork vfork system daemon; }

test_crashes() {
  expect_endings 134 1 abort
  expect_endings 134 2 handled_abort
  expect_endings 139 1 crash crash_in_thread overflow
  expect_endings 139 2 handled_crash one_shot_handler
}

test_crash_names_its_place_and_is_no_exit() {
  tbda cc gcc -O2 "$PROGRAMS/interrupted.c" -o app
  expect_status 139 tbda run ./app crash
  expect_match 'partial: the run died of SIGSEGV in fill, in the loop at .*interrupted\.c:17$' stderr
  expect_report '.partial and all(.loops[]; .early_exits == 0 and .conflicts == 0)'
  expect_status 139 tbda run --trace app.trace ./app crash
  tbda analyze app.trace -o replayed.tbda
  expect_equal "$(tbda report replayed.tbda)" "$(tbda report app.tbda)"
}

test_request_to_end_within_a_loop_makes_the_profile_partial() {
  tbda cc gcc "$PROGRAMS/interrupted.c" -o app
  expect_status 143 tbda run ./app stop
  expect_match 'partial: the run died of SIGTERM in main, in the loop at' stderr
}

test_handler_that_never_returns_makes_the_profile_partial() {
  tbda cc gcc -O2 "$PROGRAMS/interrupted.c" -o app
  for way in jump exit; do
    expect_status 0 tbda run ./app $way
    expect_match 'partial: SIGSEGV struck in fill, in the loop at .*:17, and its handler never' stderr
    expect_report '.partial and all(.loops[]; .conflicts == 0)'
  done
  expect_status 0 tbda run ./app in_call
  expect_report '.partial | not'
}

test_older_ways_to_set_a_handler() {
  cat >app.c <<'C'
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
int cells[9], *rows[20] = {cells, cells + 3};
sigjmp_buf back;
void leave(int signal) { siglongjmp(back, signal); }
int main(void) {
  SET(SIGSEGV, leave);
  if (sigsetjmp(back, 1)) return 0;
  for (int i = 0; i < 20; i++) *rows[i] = i;
}
C
  for setter in sysv_signal sigset; do
    profile -w -DSET=$setter app.c
    expect_report '.partial and all(.loops[]; .conflicts == 0)'
  done
}

test_fortran_runtime_error_makes_the_profile_partial() {
  printf 'integer :: a(9)\ndo i = 1, 20 + iargc()\na(i) = i\nend do\nend\n' >app.f90
  tbda cc gfortran -fcheck=bounds app.f90 -o app
  expect_status 2 tbda run ./app
  expect_match 'partial: the run died of a Fortran runtime error' stderr
  expect_report '.partial and all(.loops[]; .conflicts == 0)'
}

test_signal_to_tbda_run_reaches_the_program() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  local signal
  for signal in TERM INT HUP; do
    rm -f ready app.tbda
    env --default-signal tbda run ./app wait &
    await test -e ready
    kill -s $signal $!
    expect_status $((128 + $(kill -l $signal))) wait $!
    expect_chain 1
  done
}

test_ctrl_c_at_a_terminal() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  expect_status 130 env --default-signal script -qec 'exec tbda run ./app wait' /dev/null \
    < <(await test -e ready; printf '\3'; await test -e app.tbda)
  expect_chain 1
}

test_killed_process_makes_the_profile_partial() {
  tbda cc gcc -w "$PROGRAMS/endings.c" -o app
  expect_status 0 tbda run ./app killed_child
  expect_match 'app\.tbda is partial: .*killed' stderr
  expect_report '.partial and loop_in("chain").iterations == 100'
  expect_status 137 tbda run ./app flush killed
  expect_report '.partial and loop_in("chain").iterations == 100'
  expect_status 137 tbda run -o none.tbda ./app kill
  expect_match 'wrote no results.*tbda_flush' stderr
}

test_a_flush_within_a_loop_is_no_exit_from_it() {
  cat >app.c <<'C'
#include <signal.h>
#include <tbda.h>
int main(void) {
  for (int i = 0; i < 9; i++)
    if (i == 5) tbda_flush(), raise(SIGKILL);
}
C
  tbda cc gcc app.c -o app
  expect_status 137 tbda run ./app
  expect_report '.partial and .loops[0].iterations == 6 and .loops[0].early_exits == 0'
}

test_fortran_keeps_its_backtrace_handler() {
  printf '%s\n' 'do i = 1, 9' 'if (i == 5) call abort' 'end do' 'end' >app.f90
  tbda cc gfortran app.f90 -o app
  expect_status 134 tbda run ./app
  expect_match 'Backtrace' stderr
  expect_report '.loops[0].iterations == 5 and (.gaps[0] | test("SIGABRT .* app.f90:2"))'
}
