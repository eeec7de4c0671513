# tbda parallelize --verify, and what it and --apply do to the sources.

# Its second loop has a dependence only when it is given an argument.
profile_input_dependent() {
  cat >app.c <<'C'
#include <stdio.h>
double a[9999];
int main(int argc, char** argv) {
  double sum = 0;
  for (int i = 0; i < 9999; i++) sum += a[i] = 1.0 / (i + 1);
  int last = 0;
  for (int i = 0; i < 9999; i++) {
    if (argc > 1) a[i] = last; else last = i, a[i] += last;
    if (argc > 1) last++;
  }
  printf("%.17g %g\n", sum, a[9998]);
}
C
  cp app.c original
  profile app.c >/dev/null
}

test_verify_drops_what_changes_the_output() {
  profile_input_dependent
  tbda parallelize app.tbda --observed --format=json --keep-slow --apply --ignore Time \
    --verify 'gcc -fopenmp app.c -o threaded && ./threaded x && echo Time $OMP_NUM_THREADS' >plan
  expect_json '[.directives[].line] == [5] and (.dropped[0] | .line == 7 and (.reason | test("printed")))' plan
  expect_equal "$(grep -c pragma app.c)" 1
}

test_verify_drops_what_does_not_pay_and_restores_the_source() {
  profile_input_dependent
  tbda parallelize app.tbda --build 'gcc -fopenmp app.c -o threaded' \
    --verify './threaded; ! grep -q pragma app.c || sleep 0.5' >changes.patch 2>summary
  expect_empty changes.patch
  expect_match 'app.c:5: dropped .* does not pay' summary
  cmp app.c original
  expect_equal "$(echo app.c*)" app.c
}

test_verify_refuses_commands_that_prove_nothing() {
  profile_input_dependent
  expect_error 'with -fopenmp' tbda parallelize app.tbda --keep-slow --verify ./app
  expect_error 'without any patch.*status 3' tbda parallelize app.tbda --verify 'exit 3'
  expect_error 'need --verify' tbda parallelize app.tbda --build make
  cmp app.c original
}

test_an_interrupted_verify_restores_the_source() {
  profile_input_dependent
  tbda parallelize app.tbda --verify '! grep -q pragma app.c || { touch patched; sleep 60; }' 2>stderr &
  until [[ -e patched ]]; do sleep 0.05; done
  kill $!
  ! wait $! || fail 'it reported success'
  expect_match interrupted stderr
  cmp app.c original
}

BUILD='gcc -fopenmp app.c -o threaded'

# profile_writing STATEMENTS: given an argument, the loop has a dependence. Only these show it.
profile_writing() {
  cat >app.c <<C
#include <stdio.h>
enum { N = 20000 };
double a[N + 1];
int main(int argc, char** argv) {
  int shift = argc > 1; double last = 0;
  for (int i = 0; i < N; i++) { if (!shift) last = 0; a[i] = last = last + 1; }
  FILE* f;
  $1
  puts("Done");
}
C
  cp app.c original
  profile app.c >/dev/null
}

# verify OPTIONS...: leaves the plan in stdout.
verify() { expect_status 0 tbda parallelize app.tbda --observed --keep-slow --format=json "$@"; }

# expect_only_wrong_run_dropped FILE [REDIRECTION]
expect_only_wrong_run_dropped() {
  verify --build "$BUILD" --verify "./threaded ${2-}"
  expect_json '[.directives[].line] == [6]' stdout
  verify --build "$BUILD" --verify "./threaded wrong ${2-}"
  expect_json ".directives == [] and (.dropped[0].reason | endswith(\" in $1\"))" stdout
}

test_a_result_in_a_file_is_compared_and_left_right() {
  profile_writing 'f = fopen("résultat 1", "w"); fprintf(f, "%g\n", a[N - 1]);'
  echo mine >notes
  expect_only_wrong_run_dropped 'résultat 1'
  expect_equal "$(cat 'résultat 1' notes | xargs)" '20000 mine'
}

test_a_binary_result_behind_a_linked_folder_is_compared() {
  mkdir work scratch
  cd work
  ln -s ../scratch out
  profile_writing 'f = fopen("out/a", "w"); fwrite(a, 8, N, f);'
  expect_only_wrong_run_dropped out/a
}

test_what_a_run_adds_to_a_log_is_compared() {
  profile_writing 'f = fopen("log", "a"); fprintf(f, "%g\n", a[N - 1]);'
  echo 'my note' >log
  expect_only_wrong_run_dropped log
  expect_equal "$(head -1 log)" 'my note'
}

test_a_file_that_the_command_names_is_compared_anywhere() {
  mkdir work
  cd work
  profile_writing 'printf("%g\n", a[N - 1]);'
  expect_only_wrong_run_dropped '../the result' ">'../the result'"
}

test_files_of_the_build_and_ignored_ones_are_not_compared() {
  profile_writing 'printf("%g\n", a[N - 1]);'
  verify --ignore threads --verify \
    "$BUILD -Wall -Wextra -save-temps 2>build.log && ./threaded && echo \$OMP_NUM_THREADS >threads"
  expect_json '[.directives[].line] == [6]' stdout
}

test_a_result_that_names_the_source_is_compared() {
  profile_writing 'f = fopen("result", "w"); fprintf(f, "%s %g\n", __FILE__, a[N - 1]);'
  verify --verify "$BUILD && ./threaded wrong"
  expect_json '.directives == [] and (.dropped[0].reason | endswith(" in result"))' stdout
}

test_a_file_whose_name_varies_passes_no_observed_directive() {
  profile_writing 'printf("%g\n", a[0]);'
  verify --build "$BUILD" --verify './threaded && echo 1 >result.$$'
  expect_json '.directives == [] and (.dropped[0].reason | test("may be in result"))' stdout
  verify --build "$BUILD" --verify './threaded && echo 1 >result.$$' --ignore result.
  expect_json '[.directives[].line] == [6]' stdout
}

test_a_crash_without_the_loop_is_no_comparison() {
  profile_writing 'if (a[0] == 0) *(volatile int*)0 = 0;'
  expect_error 'nothing that --verify compares' \
    tbda parallelize app.tbda --observed --build "$BUILD" --verify './threaded wrong >/dev/null'
}

test_an_edit_tells_that_the_results_are_a_trials() {
  profile_writing 'f = fopen("result", "w"); fprintf(f, "%g\n", a[N - 1]);'
  expect_error 'wrong results of a trial' tbda parallelize app.tbda --observed --build "$BUILD" \
    --verify './threaded; cmp -s app.c original || echo "// mine" >>app.c'
}

test_output_that_no_loop_affects_verifies_nothing() {
  profile_writing 'f = fopen("banner", "w"); fputs("version 1", f);'
  for commands in "$BUILD && ./threaded wrong" "$BUILD && ./threaded wrong >/dev/null"; do
    expect_error 'nothing that --verify compares' \
      tbda parallelize app.tbda --observed --keep-slow --apply --verify "$commands"
    cmp app.c original
  done
}

test_an_observed_directive_is_dropped_if_only_other_loops_show() {
  profile_writing 'static int b[N]; for (int i = 0; i < N; i++) b[i] = i; printf("%d\n", b[9]);'
  verify --build "$BUILD" --verify './threaded wrong'
  expect_json '[.directives[].line] == [8]
    and (.dropped[0] | .line == 6 and (.reason | test("nothing that is compared")))' stdout
}

test_the_status_of_a_program_that_checks_itself_counts() {
  profile_writing 'if (a[N - 1] != (shift ? N : 1)) return 1;'
  verify --verify "$BUILD && ./threaded"
  expect_json '[.directives[].line] == [6]' stdout
}

test_loops_of_fortran_and_cxx_can_be_left_out() {
  cat >old.f <<'F'
      program old
      real a(200, 200)
      do 10 j = 1,
     &          200
      do 10 i = 1, 200
   10 a(i, j) = i + j
      print *, a(7, 9)
      end
F
  cat >new.f90 <<'F'
program new
  implicit none
  real :: a(40000)
  integer :: i
  do i = 1, 40000
    a(i) = i
  end do
  print *, a(7)
end
F
  printf '\xef\xbb\xbf' >app.cpp
  cat >>app.cpp <<'C'
#include <cstdio>
#include <cstdlib>
int a[40000];
template <int N> void fill(bool does) {
  if (does)
    for (int i = 0; i < N; i++) a[i] = i;
}
int main() { fill<40000>(true); std::printf("%d\n", a[7]); }
C
  for build in 'gfortran old.f' 'gfortran new.f90' 'g++ -Wall -Wextra -pedantic -Werror app.cpp'; do
    tbda cc $build -o app
    tbda run ./app
    verify --build "$build -fopenmp -o threaded" --verify ./threaded
    expect_json '.directives | length == 1' stdout
    expect_no_match 'cannot be verified' stderr
    expect_error 'nothing that is compared depends' tbda parallelize app.tbda --observed \
      --build "$build -fopenmp -o threaded" --verify './threaded | wc -l'
  done
}

# during_trial COMMAND: verifies, and runs the command as soon as a directive is in the source.
during_trial() {
  tbda parallelize app.tbda --keep-slow --apply --build "$BUILD" \
    --verify "./threaded; ! grep -q 'pragma omp' app.c || { $1; }"
}

expect_only_edit() {
  { cat original && echo '// mine'; } | cmp - app.c
  expect_equal "$(echo app.c*)" app.c
}

test_an_edit_during_a_trial_survives() {
  profile_input_dependent
  expect_error 'app.c was edited' during_trial 'echo // mine >>app.c'
  expect_only_edit
  cp original app.c
  expect_error 'app.c was edited' during_trial '{ cat original; echo // mine; } >new; mv new app.c'
  expect_only_edit
}

test_an_edit_of_the_lines_on_trial_is_left_to_the_user() {
  profile_input_dependent
  expect_error 'compare it with the backup .*app.c.tbda-original' \
    during_trial 'sed -i "s/pragma omp parallel for/& schedule(guided)/" app.c; cp app.c saved'
  expect_error 'app.c.tbda-original' tbda parallelize app.tbda
  cmp app.c saved
  cmp app.c.tbda-original original
}

test_an_edit_between_the_plan_and_apply_survives() {
  # A patch that no pipe holds keeps tbda waiting until the edit is made.
  printf 'int a[9999];\nint main(void) {\n  //%2000000s\n  for (int i = 0; i < 9999; i++) a[i] = i;\n}\n' . >app.c
  cp app.c original
  profile app.c
  mkfifo pipe
  { head -c 1 && echo '// mine' >>app.c && cat; } <pipe >/dev/null &
  expect_error 'app.c was edited' tbda parallelize app.tbda --apply -o pipe
  expect_only_edit
}

# Sets `verifier` to a process that waits with a directive in the source.
pause_in_trial() {
  tbda parallelize app.tbda --keep-slow --build "$BUILD" --verify \
    './threaded; ! grep -q "pragma omp" app.c || { echo $PPID >command; sleep 60; }' &
  verifier=$!
  await test -s command
}

kill_trial() {
  kill -KILL $verifier
  expect_status 137 wait $verifier
  kill "$(<command)"
  expect_match 'pragma omp' app.c
}

test_the_call_after_a_kill_restores_the_source() {
  profile_input_dependent
  pause_in_trial
  expect_error 'another --verify' tbda parallelize app.tbda
  kill_trial
  expect_status 0 tbda report app.tbda
  expect_match 'app.c.tbda-original is the backup' stderr
  expect_status 0 tbda parallelize app.tbda
  expect_match 'restored from .*app.c.tbda-original' stderr
  cmp app.c original
  expect_equal "$(echo app.c*)" app.c
}

test_an_edit_after_a_kill_survives() {
  profile_input_dependent
  pause_in_trial
  kill_trial
  echo '// mine' >>app.c
  expect_error 'keeps your edit.*app.c.tbda-original' tbda parallelize app.tbda --apply
  expect_only_edit
}

test_a_linked_source_stays_a_link() {
  mkdir real
  ln -s real/app.c app.c
  profile_input_dependent
  verify --build "$BUILD" --verify ./threaded
  expect_equal "$(readlink app.c)" real/app.c
  cmp app.c original
}

test_hard_links_outlast_a_trial_and_never_show_it() {
  profile_input_dependent
  ln app.c other.c
  verify --build "$BUILD" --verify './threaded && cmp other.c original'
  expect_json '.dropped == []' stdout
  [[ app.c -ef other.c && app.c -nt threaded ]] || fail 'it is another file, or looks built'
  pause_in_trial
  kill_trial
  expect_status 0 tbda parallelize app.tbda
  [[ app.c -ef other.c ]] || fail 'the link is lost after a kill'
  cmp app.c original
  expect_equal "$(echo app.c*)" app.c
}

test_an_edit_by_either_name_of_a_source_survives() {
  profile_input_dependent
  ln app.c other.c
  expect_error 'hard links keep the old text' during_trial 'echo // mine >>app.c'
  expect_only_edit
  cmp other.c original
  ln -f other.c app.c
  expect_status 2 during_trial 'cmp -s other.c original && echo // mine >>other.c; true'
  expect_only_edit
  [[ app.c -ef other.c ]] || fail 'the link is lost'
}

test_apply_tells_that_hard_links_keep_the_old_text() {
  profile_input_dependent
  ln app.c other.c
  expect_status 0 tbda parallelize app.tbda --apply
  expect_match 'app.c is a new file now' stderr
  expect_match 'pragma omp' app.c
  cmp other.c original
}
