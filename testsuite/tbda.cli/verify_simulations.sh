# tbda parallelize --verify on programs that print clocks and residuals, or end with a status.

BUILD='gcc -fopenmp app.c -o threaded'

# profile_printing STATEMENTS: they follow a sum, which is 1 but for rounding. Built with -DWRONG,
# the loop gives another `a[N - 1]` on threads, as one with a race may, but always the same.
profile_printing() {
  cat >app.c <<C
#include <stdio.h>
#include <time.h>
#ifdef WRONG
#include <omp.h>
#else
#define omp_in_parallel() 0
#endif
enum { N = 100000 };
double a[N];
int main(int argc, char** argv) {
  double sum = 0;
  for (int i = 0; i < N; i++) { sum += 1e-5; a[i] = (omp_in_parallel() ? i / 2 : i) + 1; }
  $1
}
C
  tbda cc gcc app.c -o app
  tbda run -o app.tbda -- ./app >/dev/null || [[ -s app.tbda ]]
}

verify() { expect_status 0 tbda parallelize app.tbda --observed --keep-slow --format=json "$@"; }

# expect_kept OPTIONS... and expect_dropped PATTERN OPTIONS...
expect_kept() {
  verify "$@"
  expect_json '(.directives | length == 1) and .dropped == []' stdout
  expect_no_match 'cannot be verified' stderr
}

expect_dropped() {
  verify "${@:2}"
  expect_json '.directives == []' stdout
  jq -r '.dropped[0].reason' stdout >reason
  expect_match "$1" reason
}

test_a_residual_may_change_as_rounding_changes_it() {
  profile_printing 'printf("sum %.6f residual %g\n", sum, sum - 1);'
  expect_kept --build "$BUILD -Wall -Werror" --verify ./threaded
  expect_match 'rounding noise.*: 1$' stderr
  expect_dropped 'off by' --build "$BUILD" --verify ./threaded --absolute-tolerance 0
}

test_a_residual_of_fortran_in_a_file_may_change() {
  cat >app.f <<'F'
      program app
      implicit none
      double precision sum
      integer i
      sum = 0
      do 10 i = 1, 100000
   10 sum = sum + 1d-5
      write (7, '(2d22.14)') sum - 1, (sum - 1) * 1d-100
      end
F
  tbda cc gfortran app.f -o app
  tbda run ./app
  expect_kept --build 'gfortran -fopenmp app.f -o threaded' --verify ./threaded
  expect_match 'rounding noise.*: 2$' stderr
}

test_a_residual_may_be_moved_less_by_one_way_of_rounding() {
  # The sum is 1.9e-12 short, and rounding down takes more from it. Little of that shows.
  profile_printing 'double r = sum - 1; printf("%g %g\n", sum, r > -2e-12 ? r : -2e-12 + r / 1e3);'
  expect_kept --build "$BUILD" --verify ./threaded
}

test_a_tiny_result_is_no_noise() {
  profile_printing 'printf("sum %.6f residual %g\n\tcharge  %g C\n", sum, sum - 1, a[N - 1] * 1e-25);'
  expect_dropped '^on 2 threads it printed 5e-21 for 1e-20 \(off by 5e-21\) in the line "charge 5e-21 C"$' \
    --cores 2 --build "$BUILD -DWRONG" --verify ./threaded
}

test_a_residual_may_not_grow_beyond_its_noise() {
  profile_printing 'printf("sum %.6f residual %g\n", sum, sum - 1 + (N - a[N - 1]) * 1e-14);'
  expect_dropped residual --build "$BUILD -DWRONG" --verify ./threaded
}

test_an_absolute_tolerance_is_for_real_numbers() {
  profile_printing 'printf("sum %.6f drift %g\n", sum, 1e-8 + (sum - 1));'
  expect_dropped drift --build "$BUILD" --verify ./threaded
  expect_match 'see --ignore and --absolute-tolerance' stderr
  expect_kept --build "$BUILD" --verify ./threaded --absolute-tolerance 1e-10
  expect_dropped 'printed 2 for 1 in the line "count 2"' --cores 2 --absolute-tolerance 1 \
    --build "$BUILD" --verify './threaded | sed "s/sum 1/sum 9/"; echo count $OMP_NUM_THREADS'
  expect_error 'need --verify' tbda parallelize app.tbda --absolute-tolerance 1
}

test_the_time_of_day_is_not_compared_even_past_midnight() {
  profile_printing 'time_t now = time(0); printf("Started %s%g\n", ctime(&now), a[N - 1]);'
  expect_kept --build "$BUILD" --verify './threaded
    ! grep -q "pragma omp" app.c || later="+1 day"
    date -d "now ${later-}" "+%a %b %e %T, %FT%T"'
}

test_a_result_beside_a_clock_is_compared() {
  profile_printing 'printf("%g\n", sum); printf(argc > 1 ? argv[1] : "%d", a[N - 1] == N ? 12 : 11);'
  for result in 'Decays %d' 'Jan %d 1990' '1990-01-%d'; do
    expect_dropped 'printed .*11 for .*12 in the line' --build "$BUILD -DWRONG" \
      --verify "./threaded '$result '; date +%T"
  done
}

test_the_lines_with_words_left_out_are_shown() {
  profile_printing 'printf("%g\nseed %ld and %ld\n", a[N - 1], (long)time(0), (long)time(0));'
  expect_kept --build "$BUILD" --verify './threaded | tee log'
  expect_equal "$(sed -n 's/^tbda:   //p' stderr | tr -d 0-9)" $'"seed  and "\n"seed  and " in log'
}

test_a_clock_does_not_pass_for_a_result() {
  profile_printing 'printf("%ld\n", (long)time(0));'
  expect_error 'nothing that --verify compares' \
    tbda parallelize app.tbda --observed --keep-slow --build "$BUILD -DWRONG" --verify ./threaded
}

test_a_simulated_time_is_compared() {
  profile_printing 'time_t end = a[N - 1]; printf("%g\nElapsed time %s", sum, asctime(gmtime(&end)));'
  expect_dropped 'Elapsed time' --build "$BUILD -DWRONG" --verify ./threaded
}

test_a_time_on_which_serial_runs_agree_is_not_compared() {
  # It watches for a pause, as a program does that times itself, but prints no more than one digit.
  cat >watch.c <<'C'
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
volatile sig_atomic_t was_paused;
void note(int signal) { was_paused = 1; }
int main(int argc, char** argv) {
  signal(SIGCONT, note);
  usleep(200000);
  printf("took %d\n", was_paused || argc > 1);
}
C
  gcc watch.c -o watch
  profile_printing 'printf("%g\n", a[N - 1]);'
  expect_kept --build "$BUILD" --verify './threaded; ./watch $(grep -o "pragma omp" app.c)'
}

test_the_number_of_threads_is_not_compared_unless_the_loop_gives_it() {
  profile_printing 'printf("%g\n", N / a[N - 1]);'
  local command='{ ./threaded; echo "Threads: $OMP_NUM_THREADS"; } | tee log'
  expect_kept --cores 2 --build "$BUILD" --verify "$command"
  expect_dropped 'printed 2 for 1 in the line "2"' --cores 2 --build "$BUILD -DWRONG" --verify "$command"
}

test_a_file_with_the_time_in_its_name_is_compared() {
  profile_printing 'printf("%g\n", a[N - 1]);'
  local command='./threaded >run_$(date +%Y_%m_%d__%H_%M_%S).yaml'
  expect_kept --build "$BUILD" --verify "$command"
  expect_match 'each run leaves a run_\*\.yaml' stderr
  expect_dropped ' in run_\*\.yaml$' --build "$BUILD -DWRONG" --verify "$command"
}

test_only_the_chosen_lines_are_compared() {
  profile_printing 'printf("sum %g\nenergy %g\n", sum, a[N - 1]);'
  local command='./threaded; seq $OMP_NUM_THREADS'
  expect_dropped 'going on with the line "2"' --build "$BUILD" --verify "$command"
  expect_kept --build "$BUILD" --verify "{ $command; } | tee log" --compare energy --compare sum
  expect_dropped energy --build "$BUILD -DWRONG" --verify "$command" --compare energy
  expect_dropped ' in other$' --build "$BUILD" --verify './threaded; seq $OMP_NUM_THREADS >other' \
    --compare energy
  expect_error "no line with 'Energy'" \
    tbda parallelize app.tbda --build "$BUILD" --verify ./threaded --compare Energy
}

test_a_long_line_is_quoted_around_the_difference() {
  profile_printing 'for (int i = 0; i < 99; i++) printf(i == 50 ? "%g" : " \xe9\xe9\33 ", a[N - 1]);'
  expect_dropped 'line "\.\.\..{20,99} 50000 .{20,99}\.\.\."$' --cores 2 \
    --build "$BUILD -DWRONG" --verify ./threaded
}

test_the_serial_status_is_the_right_one() {
  profile_printing 'return a[N - 1] == N ? 7 : 0;'
  expect_kept --verify "$BUILD && ./threaded"
  expect_match 'status 7, which is taken as right' stderr
  expect_dropped 'status 0 for 7' --verify "$BUILD -DWRONG && ./threaded"
}

test_a_failure_is_not_taken_for_the_right_status() {
  profile_printing 'printf("%g\n", a[N - 1]); return 1;'
  for command in "$BUILD absent.c && ./threaded" "$BUILD && ./threaded; kill -SEGV \$\$" ./absent; do
    expect_error 'without any patch.*fails with status' tbda parallelize app.tbda --verify "$command"
  done
  expect_dropped 'failed with status 1' --verify "! grep -q 'pragma omp' app.c && $BUILD && ./threaded"
}
