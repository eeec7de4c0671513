# The programs in programs/directives, each a family of loops that tempt a wrong directive.
#
# A comment `expect: PATTERN` holds what `tbda parallelize` says of the loop on the next line,
# and `inputs:` lists arguments, with `|` between the runs. A program is profiled without any.

# shellcheck source=testsuite/lib/patches.sh
source "$TESTSUITE/lib/patches.sh"

expect_remarks() {
  local line pattern
  while IFS=: read -r line pattern; do
    expect_match "^$1:$((line + 1)): .*${pattern#*expect: }" summary
  done < <(grep -n 'expect: ' "$PROGRAMS/directives/$1")
}

# check COMPILER FILE OPTIONS...
check() {
  local compiler=$1 file=$2 inputs input
  cp "$PROGRAMS/directives/$file" .
  "$compiler" -O2 -w "$file" -lm -o serial
  tbda cc "$compiler" -O1 -w "$file" -lm -o app
  tbda run -o app.tbda -- ./app >/dev/null

  tbda parallelize app.tbda --fork-cost "${fork_cost:-0}" "${@:3}" --observed >observed.patch 2>/dev/null
  tbda parallelize app.tbda --fork-cost "${fork_cost:-0}" "${@:3}" >default.patch 2>summary
  expect_remarks "$file"

  patch -s -p1 -o "observed-$file" <observed.patch
  "$compiler" -O2 -w -fopenmp "observed-$file" -lm -o patched
  expect_serial_result

  patch -s -p1 <default.patch
  "$compiler" -O2 -w -fopenmp "$file" -lm -o patched
  IFS='|' read -ra inputs <<<"$(sed -n 's/.* inputs: //p' "$file")"
  # shellcheck disable=SC2086 # an input is several words
  for input in '' "${inputs[@]}"; do expect_serial_result $input; done
}

test_clauses_come_from_the_code() { check gcc clauses.c; }
test_assumptions_become_tests() { check gcc guards.c; }
test_what_only_the_run_shows_is_not_written() { check gcc unproved.c; }
test_forms_that_openmp_refuses() { check gcc forms.c; }
test_cxx_objects() { check g++ objects.cpp; }
test_fortran_names() { check gfortran names.f90; }

test_other_names_and_types_of_a_variable() { check gcc aliases.c; }
test_what_the_text_hides() { check g++ macros.cpp; }
test_what_gfortran_folds_or_miscompiles() { check gfortran folded.f90; }
test_fixed_form_limits() { check gfortran long_names.f --sync-cost 0; }
test_aggregates_in_registers() { check g++ registers.cpp; }
test_what_a_cxx_name_may_stand_for() { check g++ scopes.cpp --sync-cost 0; }
test_what_a_clause_or_a_header_also_touches() { check gcc effects.c --sync-cost 0; }
test_fortran_statements_that_look_like_others() { check gfortran lookalikes.f90; }

# Were threads free to start, the loops within the callees would gain as much.
test_calls_in_c() {
  fork_cost=200 check gcc calls.c --sync-cost 1
  expect_equal "$(grep -A1 'omp atomic' calls.c | grep -c 'results\[at\] += value')" 1
}

test_nests_with_few_outer_iterations() { fork_cost=2000 check gcc collapse.c; }
test_headers_in_other_words() { check gcc headers.c; }
test_cxx_headers_in_other_words() { check g++ headers.cpp; }
test_do_concurrent() { fork_cost=200 check gfortran concurrent.f90; }

test_sums_behind_accessors_go_to_windows() {
  check g++ growing.cpp
  expect_match 'omp atomic' <(grep -B1 'mesh.cell(i).sum +=' growing.cpp)
  expect_equal "$(grep -c '__thread .*_window' growing.cpp)" 4
  g++ -O2 -Wall -Wextra -Wshadow -Wno-unknown-pragmas -Werror growing.cpp -o patched
  expect_serial_result 5000 -1 0
}

test_sums_of_assumed_size_get_copies_that_grow() {
  check gfortran growing.f90
  expect_equal "$(grep -c 'save :: tbda_length' growing.f90)" 3
  gfortran -w growing.f90 -o patched
  expect_serial_result 2000 3
}

test_neighbours_share_a_team() {
  fork_cost=2000 check gcc teams.c
  expect_equal "$(grep -c 'loops share this team' teams.c) $(grep -c 'omp for' teams.c)" '3 9'
  expect_equal "$(grep -c nowait teams.c) $(grep -A1 nowait teams.c | grep -c 'needs no')" '1 1'
  fork_cost=2000 check gfortran teams.f
  expect_equal "$(grep -c 'loops share this team' teams.f) $(grep -c 'omp do' teams.f)" '2 5'
  expect_equal "$(grep -B1 'end do nowait' teams.f | cut -c1-10 | xargs)" '10 X(I) !$omp end'
}

test_calls_in_cxx() { fork_cost=200 check g++ calls.cpp; }
test_calls_in_fortran() { fork_cost=200 check gfortran calls.f90; }
test_a_threads_own_array_in_c() {
  fork_cost=200 check gcc handles.c
  gcc -O1 -fopenmp -Werror=maybe-uninitialized -S handles.c
}
test_a_threads_own_array_in_cxx() {
  fork_cost=200 check g++ handles.cpp
  g++ -fopenmp -Werror=unused-variable -fsyntax-only handles.cpp
}
test_a_threads_own_array_in_fortran() { fork_cost=200 check gfortran handles.f90; }
test_rewrites_in_c() { fork_cost=200 check gcc rewrites.c; }
test_bounds_from_memory_in_c() { fork_cost=200 check gcc stretches.c; }
test_bounds_from_memory_in_fortran() { fork_cost=200 check gfortran stretches.f90; }
test_pointers_through_tables_and_containers() { fork_cost=200 check g++ pointers.cpp; }

test_rewrites_in_fortran() {
  fork_cost=200 check gfortran rewrites.f
  expect_match '^!\$ +SAVE kept' rewrites.f
  expect_match '^!\$ +SAVE counts' rewrites.f
  expect_equal "$(grep -c '^!\$ *SAVE' rewrites.f)" 2
}

# expect_across_files REMARK OPTION...: of gather.c's loop, with main.c built with the options.
expect_across_files() {
  "${@:2}" -c main.c
  tbda cc gcc gather.c main.o -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda parallelize app.tbda --fork-cost 0
  expect_match "gather.c:3: .*$1" stderr
}

test_a_proof_rests_on_callers_only_if_it_has_seen_them_all() {
  cat >gather.c <<'C'
static double twice(double x) { return 2 * x; }
void gather(double *to, const double *from, const int *at) {
  for (int i = 0; i < 9000; i++) to[i] = twice(from[at[i]]);
}
C
  cat >main.c <<'C'
void gather(double *to, const double *from, const int *at);
double a[9000], b[9000];
int at[9000];
int main(int argc, char **argv) {
  gather(a, b, at);
  if (argc > 1) gather(AGAIN, b, at);
}
C
  expect_across_files proved tbda cc gcc -DAGAIN=a
  expect_match 'proved for the calls that the program has today' stdout
  expect_across_files 'guarded.*to != .long.from' tbda cc gcc -DAGAIN=b
  expect_across_files 'only the run shows that .*do not overlap' tbda cc gcc -DAGAIN=b+1
  expect_across_files 'only the run shows that .*do not overlap' gcc -DAGAIN=a
}

test_an_exit_must_not_run_destructors_under_other_threads() {
  expect_declined handler.c "may exit, and run the program's destructors" <<'C'
#include <stdlib.h>
int *a;
static void release(void) { free(a); }
int main(void) {
  a = calloc(9000, sizeof *a);
  atexit(release);
  for (int i = 0; i < 9000; i++) if (a[i]++ < 0) exit(1);
}
C
}

test_an_exit_must_not_free_what_other_threads_work_on() {
  expect_declined frees.c 'releases memory before it ends' <<'C'
#include <stdlib.h>
int main(void) {
  int *a = calloc(9000, sizeof *a);
  for (int i = 0; i < 9000; i++) if (a[i]++ < 0) free(a), exit(1);
}
C
}

test_updates_that_take_no_atomic() {
  for update in '(unsigned long &)bins[i % 9].sum += t' 'bins[i % 9].*member += t' 'ATOMIC bins[i % 9].sum += t'; do
    cat >app.cpp <<C
#define ATOMIC
struct Bin { long sum; } all[9], *bins = all;
long Bin::*member = &Bin::sum, values[900];
int main() {
  for (int i = 0; i < 900; i++) {
    long t = 0;
    for (int k = 0; k < 900; k++) t = t / 2 + values[k];
    $update;
  }
}
C
    tbda cc g++ app.cpp -o app
    tbda run -o app.tbda -- ./app
    expect_status 0 tbda parallelize app.tbda
    expect_no_match 'omp atomic' stdout
  done
}

test_a_callee_keeps_no_directive_that_would_undo_the_proof_of_its_caller() {
  cat >app.c <<'C'
long rows[64][4], values[9000];
void tally(int row) {
  for (int k = 0; k < 9000; k++) rows[row][k % 4] += values[k];
}
int main(int argc, char **argv) {
  for (int again = 0; again < 9; again++) tally(0);
  for (int row = 0; row < 64; row++) {
    long sum = 0;
    for (int k = 0; k < 9000; k++) sum = sum / 2 + values[k];
    rows[row][0] = sum;
    if (argc > 1) tally(row);
  }
}
C
  profile app.c
  expect_status 0 tbda parallelize app.tbda
  expect_match 'app.c:7: proved' stderr
  expect_match 'app.c:3: declined .*gain more' stderr
}

test_an_exit_at_one_iteration_protects_the_later_ones() {
  expect_declined full.c 'ends the program at one iteration' <<'C'
#include <stdlib.h>
int a[9000];
int main(int argc, char **argv) {
  for (int i = 0; i < 8000 * argc; i++) { if (i == 9000) exit(2); a[i] = i; }
}
C
}

test_a_block_must_not_change_what_a_name_means() {
  local loop=$'do j = 1, 40\ndo k = 2, 70000\nw(k) = j + k\nend do\nlast = j\nr(j) = w(j + 1) + f(j)\nend do'
  for program in $'real :: w(70000), r(40), f\ninteger :: last\n'"$loop"$'\nend\nfunction f(j)\nf = j' \
    $'real :: w(70000), r(40), abs\ninteger :: last\n'"${loop/f(j)/abs(r(j))}" \
    $'call s\nend\nsubroutine s\nreal :: w(70000), r(40)\n'"${loop/ + f(j)/}"$'\ncall show\ncontains\nsubroutine show\nprint *, last\nend subroutine' \
    $'real :: w(70000), r(40)\ninteger :: last\nf(j) = w(j + 2)\n'"$loop" \
    $'real :: w(70000), r(40)\nexternal f\n'"$loop"$'\nprint *, last\nend\nfunction f(j)\nf = j'; do
    printf '%s\nend\n' "$program" >app.f90
    tbda cc gfortran app.f90 -o app
    tbda run -o app.tbda -- ./app >/dev/null
    expect_status 0 tbda parallelize app.tbda
    expect_match 'declined .*a copy of w would not fit' stderr
  done
}

test_a_constant_that_openmp_changes_is_none() {
  cat >app.c <<'C'
int a[9001];
int main(void) {
#ifdef _OPENMP
  int shift = 1;
#else
  int shift = 0;
#endif
  for (int i = 0; i < 9000; i++) a[i + shift] = a[i] + 1;
}
C
  profile app.c
  expect_status 0 tbda parallelize app.tbda --fork-cost 0
  expect_match 'app.c:8: guarded.*shift' stderr
}

# expect_no_build REASON: -fopenmp itself would break the program on standard input.
expect_no_build() {
  cat >app.f90
  tbda cc gfortran app.f90 -o app
  tbda run -o app.tbda -- ./app >/dev/null
  expect_status 0 tbda parallelize app.tbda --observed
  expect_empty stdout
  expect_match "declined .*-fopenmp would $1" stderr
}

test_what_the_option_itself_would_break() {
  local loop=$'do i = 1, 9000\nc(i) = i\nend do\nprint *, c(7)'
  expect_no_build 'take the comment at .*app.f90:2' <<<$'real :: c(9000)\n!$ 5 to compute\n'"$loop"$'\nend'
  expect_no_build 'move a temporary array' <<F
real :: c(9000), a(900, 900)
$loop
if (iargc() > 0) forall (i = 1:900, j = 1:900) a(i, j) = a(j, i)
end
F
  expect_no_build 'move a temporary array of the recursive turn' <<F
real :: c(9000), a(20000)
$loop
if (iargc() > 0) call turn(a)
end
recursive subroutine turn(a)
real :: a(20000)
a = a(20000:1:-1)
if (a(1) > 0) call turn(a)
end
F
  expect_no_build 'move whole of work' <<F
call work
end
subroutine work
type large
  real :: cells(200000)
end type
type(large) :: whole
real :: c(9000)
$loop
whole%cells(iargc() + 1) = 1
end
F
}

test_programs_with_threads_or_children_of_their_own() {
  expect_declined forks.c 'the program forks' <<'C'
#include <unistd.h>
int a[9000];
int main(void) {
  for (int i = 0; i < 9000; i++) a[i] = i;
  if (a[1] == 0) fork();
}
C
  expect_declined rows.c 'only the run shows' <<'C'
int a[2][9000], scratch[2][2];
void work(int own) {
  for (int i = 0; i < 9000; i++) { scratch[own][0] = i; a[own][i] = scratch[own][0]; }
}
int main(void) {
#pragma omp parallel for
  for (int own = 0; own < 2; own++) work(own);
}
C
  expect_declined shared.f90 'would move table of work' <<'F'
!$omp parallel
call work
!$omp end parallel
end
subroutine work
integer :: table(90000)
do i = 1, 90000
table(i) = i
end do
print *, table(7)
end
F
}

test_what_threads_would_change_for_the_whole_program() {
  local loop='double a[9000]; void work(void) { for (int i = 0; i < 9000; i++) a[i] = sqrt(i); }'
  local headers
  headers=$(printf '#include <%s.h>\n' math signal stdio unistd)
  declined() { expect_declined app.c "$1" -lm <<<"$headers"$'\n'"$loop $2"; }
  declined 'the signals which main blocks' 'int main(void) { work(); sigprocmask(SIG_BLOCK, 0, 0); }'
  declined 'own errno' 'int main(void) { work(); printf("%m"); }'
  declined 'own omp_get_thread_num' 'int omp_get_thread_num(void) { return 0; } int main(void) { work(); }'
  declined 'no stack' '__thread char cache[2 << 20]; int main(void) { work(); }'
  declined 'the program forks' 'int main(void) { work(); if (a[1] < 0 && !fork()) { work(); execl("", "", NULL); } }'

  cat >app.c <<C
$headers
$loop
int main(void) {
  work();
  if (a[1] > 0) return 0;
  int child = fork();
  if (child < 0) perror("fork");
  if (child == 0) execl("", "", NULL);
}
C
  tbda cc gcc app.c -lm -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda parallelize app.tbda
  expect_match '^\+.*omp parallel for' stdout
}

test_options_that_change_what_is_safe() {
  expect_declined folded.c 'miss the call' -O0 <<'C'
static const char* const name = "abc";
int main(void) {
  unsigned long length = 0;
  for (int i = 0; i < 9000; i++) if (i % 7 == 1) length = __builtin_strlen(name);
  return length != 3;
}
C
  expect_declined sum.c 'with -ftrapv' -ftrapv <<'C'
int a[9000];
int main(void) {
  int sum = 0;
  for (int i = 0; i < 9000; i++) sum += a[i];
  return sum;
}
C
  printf 'call work\nend\nsubroutine work\nreal :: table(90000)\ndo i = 1, 90000\ntable(i) = i\nend do\nend\n' >app.f90
  expect_declined macro.F90 'the macro parallel' -Dparallel <app.f90
  tbda cc gfortran -finit-local-zero app.f90 -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda parallelize app.tbda
  expect_match '^\+!\$ save :: table' stdout
}

test_what_other_fortran_files_declare() {
  local search=$'real :: a(9000)\ncall random_number(a)\nbig = 0\ndo i = 1, 9000\nif (a(i) > big) big = a(i)\nend do\nprint *, big\nend'
  mkdir include
  echo 'parameter (max = 9000)' >include/sizes.inc
  expect_declined included.f90 'the name max' -Iinclude <<<$'program search\n'"include 'sizes.inc'"$'\n'"$search"
  printf 'module sizes\nparameter (max = 9000)\nend\n' >sizes.f90
  gfortran -c sizes.f90
  expect_declined used.f90 'the name max' <<<$'use sizes\n'"$search"
  printf '!$ Revision 2\nmodule bare\nend\n' >bare.f90
  gfortran -c bare.f90
  expect_declined user.f90 'the comment at bare.f90:1' <<<$'use bare\n'"$search"
}

test_what_fortran_macros_may_hide() {
  local loop=$'do i = 1, 9000\na(i) = i\nCHECK(i)\nend do'
  expect_declined jump.F90 'macro in it may hide a jump' <<F
#define CHECK(x) if (.false.) exit
integer :: a(9000)
$loop
print *, a(7)
end
F
  expect_declined prefix.F90 'pure procedure' <<F
#define CHECK(x)
#define CLEAN pure
integer :: a(9000)
call fill(a)
end
CLEAN subroutine fill(a)
integer, intent(out) :: a(9000)
$loop
end
F
}

test_only_a_save_that_applies_counts() {
  for save in $'#ifdef NEVER\nsave\n#endif' $'interface\nsubroutine other\nsave\nend\nend interface' $'block\nsave\nend block' $'real :: saved(2)\nsaved = [table(1), table(2)]'; do
    printf 'call work\nend\nsubroutine work\ninteger :: table(90000)\n%s\ndo i = 1, 90000\ntable(i) = i\nend do\nend\n' "$save" >app.F90
    tbda cc gfortran app.F90 -o app
    tbda run -o app.tbda -- ./app
    expect_status 0 tbda parallelize app.tbda
    expect_match '^\+!\$ save :: table' stdout
  done
}

test_an_observed_directive_leaves_a_counter_that_a_callee_reads() {
  cat >app.c <<'C'
int a[9000], step;
__attribute__((noinline)) int twice(void) { return 2 * step; }
int main(void) {
  for (int i = 0; i < 9000; i++) { a[i] = twice(); step++; }
}
C
  profile app.c
  expect_status 0 tbda parallelize app.tbda --observed
  expect_match 'app.c:4: declined .*pass on step' stderr
}

test_fortran_storage() {
  check gfortran storage.f
  expect_match '^!\$ +SAVE table' storage.f
}

test_the_report_has_the_directive_that_the_patch_has() {
  cp "$PROGRAMS/directives/guards.c" .
  profile guards.c >/dev/null
  tbda parallelize app.tbda --fork-cost 0 --format=json >plan.json
  expect_report 'loop_in("add_one").directive
    | .evidence == "guarded" and (.test | test("from.*to")) and .assumptions == []'
  expect_equal "$(jq -c '[.directives[] | [.line, .test]] | sort' plan.json)" \
    "$(jq -c '[.loops[] | select(.directive.test) | [.line, .directive.test]] | sort' report.json)"
}

test_a_profile_without_the_notes_for_a_proof_gets_no_directive() {
  expect_report '[.loops[] | select(.verdict == "parallel")] | length > 0 and
    all(.directive == null and (.no_directive | test("earlier release")))' "$TESTSUITE/fixtures/v1.tbda"
}

test_copies_in_c() {
  fork_cost=200 check gcc copies.c
  expect_equal "$(grep -c 'omp threadprivate' copies.c)" 2
  expect_match 'own copy of bins' copies.c
}

test_copies_in_cxx() {
  fork_cost=200 check g++ copies.cpp
  expect_match 'tbda_all_force_' copies.cpp
}

test_copies_in_fortran() {
  fork_cost=200 check gfortran copies.f90
  expect_equal "$(grep -c 'omp threadprivate(/scratch/)' copies.f90)" 3
}

test_block_data_has_its_say_on_threadprivate() {
  mkdir -p data
  for more in '' 'equivalence (k, m)'; do
    cp "$PROGRAMS/directives/copies.f90" .
    printf 'block data\nreal(8) :: column\ncommon /scratch/ column(24), k\n%s\ndata k /1/\nend\n' "$more" >data/values.f90
    gfortran copies.f90 data/values.f90 -o serial
    tbda cc gfortran copies.f90 data/values.f90 -o app
    tbda run -o app.tbda -- ./app >/dev/null
    tbda parallelize app.tbda --fork-cost 200 --apply 2>summary
    expect_equal "$(grep -c threadprivate data/values.f90 || true)" "$([[ $more ]] && echo 0 || echo 1)"
    gfortran -fopenmp copies.f90 data/values.f90 -o patched
    expect_serial_result
  done
}

test_what_threadprivate_would_break() {
  expect_patch_builds app.c -O1 <<'C'
#define SCRATCH(name) static long name[50];
static struct { long row[50]; int counts[2000]; } all;
static long pointed_to[50];
long results[2000], *kept[20000];
void fill(int i) { for (int k = 0; k < 50; k++) all.row[k] = i * k; }
void count(int *out) { for (int i = 0; i < 2000; i++) { fill(i); out[i] = all.row[3]; } }
long from_macro(int i) { SCRATCH(t) for (int k = 0; k < 50; k++) t[k] = i * k; return t[i % 50]; }
long twice(int i, int both) {
  long last;
  { static long t[50]; for (int k = 0; k < 50; k++) t[k] = i * k; last = t[i % 50]; }
  if (both) { static long t[50]; for (int k = 0; k < 50; k++) t[k] += last; last = t[3]; }
  return last;
}
long halve(int i) { for (int k = 0; k < 50; k++) pointed_to[k] = i / 2 + k; return pointed_to[49]; }
int main(int argc, char **argv) {
  count(all.counts);
  for (int i = 0; i < 2000; i++) results[i] = from_macro(i);
  for (int i = 0; i < 2000; i++) results[i] += twice(i, argc > 1);
  for (int i = 0; i < 2000; i++) results[i] += halve(i) + pointed_to[2];
  halve(7);
  for (int i = 0; i < 20000; i++) kept[i] = pointed_to + i % 50;
  __builtin_printf("%d %ld %ld\n", all.counts[5], results[1999], *kept[19952]);
}
C
  expect_patch_builds app.f90 <<'F'
module work
  real(8), protected :: row(50)
contains
  subroutine fill(i)
    row = [(i + k, k = 1, 50)]
  end subroutine
end module
use work
real(8) :: a(9000), error
do i = 1, 9000
  call fill(i)
  a(i) = row(3)
end do
do i = 1, 9000
  error = sqrt(a(i)) + sqrt(a(i) + 1)
  if (i > 5 .and. &
      error < 0) error stop 'negative'
  a(i) = error
end do
print *, a(77), row(4)
end
F
  expect_match 'app.f90:14: proved' summary
}

test_a_vector_with_real_subscripts_is_not_hidden() {
  expect_patch_builds app.cpp -O1 <<'C'
#include <vector>
double x[10000];
int main() {
  std::vector<double> bins(100);
  for (int i = 0; i < 10000; i++)
    for (int k = 0; k < 8; k++) bins[x[i] / 2 + k] += 1;
  __builtin_printf("%g\n", bins[3]);
}
C
}

test_threads_that_stop_at_once_keep_what_was_written() {
  cat >app.f <<'F'
      subroutine check(x)
      if (x .lt. -1) then
         print *, 'too small'
         stop 4
      end if
      end
      dimension x(90000)
      x = 1 - 1.5 * command_argument_count()
      print *, 'earlier'
      do i = 1, 90000
         call check(x(i))
         if (x(i) .lt. 0 .and.
     &       i .gt. 0) stop 3
         x(i) = sqrt(x(i))
      end do
      end
F
  tbda cc gfortran app.f -o app
  tbda run -o app.tbda -- ./app >/dev/null
  tbda parallelize app.tbda --apply 2>summary
  expect_match 'app.f:10: proved' summary
  expect_equal "$(grep -c 'omp critical' app.f)" 2
  gfortran -fopenmp app.f -o app
  for _ in $(seq 20); do
    OMP_NUM_THREADS=4 expect_status 3 ./app 1
    expect_match earlier stdout
    OMP_NUM_THREADS=4 expect_status 4 ./app 1 2
    expect_match 'too small' stdout
  done
}

test_an_unused_instance_in_another_file_counts() {
  cat >total.h <<'C'
template <class T> T total(const T *values) {
  T sum = T();
  for (int i = 0; i < 90000; i++) sum += values[i];
  return sum;
}
C
  cat >other.cpp <<'C'
#include <complex>
#include "total.h"
inline double unused(const std::complex<double> *values) { return total(values).real(); }
int other() { return 0; }
C
  printf '#include "total.h"\nint values[90000];\nint main() { return total(values); }\n' >main.cpp
  tbda cc g++ main.cpp other.cpp -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda parallelize app.tbda
  expect_match 'total.h:3: declined .*unused instance' stderr
}

test_what_reviews_have_broken_in_c() { fork_cost=200 check gcc reviewed.c; }
test_what_reviews_have_broken_in_fortran() { fork_cost=200 check gfortran reviewed.f90; }

test_a_guard_names_no_member_of_a_captured_pack() {
  expect_patch_builds app.cpp -std=c++17 <<'C'
double a[20000];
template <class... A> void shift(A... by) {
  [&] { for (int i = 0; i < 10000; i++) a[i + (by + ...)] = a[i] + 1; }();
}
int main(int argc, char **) { shift(argc - 1); __builtin_printf("%g\n", a[9000]); }
C
}

test_a_rewrite_is_valid_c89() {
  expect_patch_builds app.c -std=c89 -pedantic-errors <<'C'
double a[200000], row[100];
void reverse(double *w, int rows, int n) {
  int i;
  for (i = 0; i < rows; i++) {
    int k;
    for (k = 0; k < n; k++) w[k] = a[i * 100 + k] + k;
    for (k = 0; k < n; k++) a[i * 100 + k] = w[n - 1 - k];
  }
}
int main(void) { reverse(row, 2000, 100); return a[0] != 99; }
C
  expect_match 'its own elements of w' app.c
}

test_a_guard_is_valid_fortran_95() {
  expect_patch_builds app.f90 -std=f95 <<'F'
real :: a(20, 4000) = 0
call sweep(a, 20, 4000)
print *, sum(a)
contains
subroutine sweep(a, n, m)
  real :: a(:, :)
  do j = 1, size(a, 2)
    a(1:n, j) = a(1:n, j) + m
  end do
end subroutine
end
F
  expect_match 'app.f90:7: proved' summary
}

test_a_patch_passes_the_checks_that_its_program_was_built_with() {
  expect_patch_builds app.f90 -fcheck=bounds -finit-real=snan -ffpe-trap=invalid <<'F'
program main
  real(8), pointer :: x(:), y(:)
  real(8) :: total(10)
  n = merge(0, 90000, command_argument_count() > 0)
  allocate(x(n), y(n), source=2d0)
  call roots(x, y, n)
  total(1:3) = 0
  do i = 1, 90000
    do k = 1, 3
      total(k) = total(k) + i
    end do
  end do
  print *, sum(y), total(1:3)
contains
  subroutine roots(x, y, n)
    real(8), pointer :: x(:), y(:)
    do i = 1, n
      y(i) = sqrt(x(i))
    end do
  end subroutine
end
F
}

test_the_comment_warns_of_vector_mathematics() {
  printf 'real :: x(90000) = 1\ndo i = 1, 90000\nx(i) = sin(x(i))\nend do\nend\n' >app.f90
  tbda cc gfortran app.f90 -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda parallelize app.tbda
  expect_match 'proved; rounding may differ' stdout
}

test_atomics_on_the_same_elements_do_not_pay() {
  cat >app.c <<'C'
struct { long *sum; } all;
long sums[64], values[64];
int main(void) {
  all.sum = sums;
  for (int i = 0; i < 4000; i++)
    for (int k = 0; k < 64; k++) {
      long x = 0;
      for (int j = 0; j < 8; j++) x = x * 3 + values[j] + i;
      all.sum[k] ^= x;
    }
}
C
  profile app.c
  expect_status 0 tbda parallelize app.tbda
  expect_match 'app.c:5: declined .*making them atomic would cost more' stderr
}

test_pointers_in_disguise() { fork_cost=200 check gcc disguises.c; }

test_an_inspector_takes_no_long_stretch_for_an_empty_one() {
  expect_patch_builds app.c <<'C'
long first[2000], length[2000], out[2000 * 40 + 40], stop[41];
unsigned long slot[2000];
int main(int argc, char **argv) {
  stop[40] = 1;
  for (int i = 0; i < 2000; i++) {
    first[i] = argc > 1 ? 0 : 40 * i, length[i] = argc > 1 ? __LONG_MAX__ : 40;
    slot[i] = argc > 1 || i == 5 ? -1 : i + 1;
  }
  for (int i = 0; i < 2000; i++) {
    const long from = first[i], count = length[i];
    for (long k = 0; k < count; k++) {
      if (stop[k]) break;
      out[from + k] = out[from + k] * 3 % 1001 + i;
    }
  }
  for (int i = 0; i < 2000; i++) {
    const unsigned long at = slot[i];
    if (at != -1ul) for (int k = 0; k < 40; k++) out[40 * at + k] = i;
    else for (int k = 0; k < 40; k++) out[k] = out[k] * 3 % 1001 + i;
  }
  __builtin_printf("%ld\n", out[5]);
}
C
  expect_match 'app.c:9: guarded' summary
  expect_match '__int128_t tbda_from' app.c
  expect_match 'if \(tbda_[0-9] < 0\) tbda_apart = 0' app.c
}

test_a_section_with_holes_is_not_written_back() {
  expect_patch_builds app.c <<'C'
long table[2 * 3000];
void copy(long *restrict t, long *restrict out, int m) {
  for (int i = 0; i < 3000; i++) {
    for (int k = 0; k < m; k++) t[2 * k] = i + k;
    for (int k = 0; k < m; k++) out[2 * i] += t[2 * k] * t[2 * (m - 1 - k)];
  }
}
void sum(long *restrict t, long *restrict out, int m) {
  for (int i = 0; i < 3000; i++) {
    for (int k = 0; k < m; k++) t[2 * k] += i + k;
    out[2 * i] += i;
  }
}
int main(int argc, char **argv) {
  copy(table, table + 1, 16 * argc), sum(table, table + 1, 16 * argc);
  __builtin_printf("%ld %ld\n", table[3], table[5001]);
}
C
  expect_equal "$(grep -c 'reduction(+:t\[\|tbda_copy' app.c || true)" 0
}

test_an_atomic_update_may_reach_a_local_subscript() {
  expect_patch_builds app.c <<'C'
long out[4002];
static int *pick(int *a, int *b, int first) { if (first) return a; return b; }
int main(int argc, char **argv) {
  for (int i = 0; i < 4000; i++) {
    int up = 0, down = 0, *chosen = pick(&up, &down, argc > 1);
    *chosen += 1;
    long x = out[i];
    for (int k = 0; k < 200; k++) x = (x * 3 + k) % 1001;
    out[i + up] = x;
  }
  __builtin_printf("%ld\n", out[3999]);
}
C
  expect_match 'app.c:4: declined' summary
}

test_a_last_message_shows_what_an_array_held_before_the_loop() {
  expect_patch_builds app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
long out[3000];
int main(int argc, char **argv) {
  long row[17], sums[4] = {0, 0, 0, 7};
  row[16] = 42, out[2990] = argc - 1;
  for (int i = 0; i < 3000; i++) {
    for (int k = 0; k < 16; k++) row[k] = i + k;
    if (out[i] == 1) printf("%ld\n", row[16]), exit(0);
    for (int k = 0; k < 16; k++) out[i] += row[15 - k];
  }
  for (int i = 0; i < 3000; i++) {
    if (out[i] < 0) printf("%ld\n", sums[3]), exit(0);
    for (int k = 0; k < 3; k++) sums[k] += out[i] % (k + 2);
  }
}
C
  expect_match 'app.c:7: proved.*firstprivate\(row\)' summary
  expect_equal "$(grep -c 'reduction' app.c || true)" 0
}

test_a_loop_that_resumes_its_counter_leaves_it_for_its_next_run() {
  expect_patch_builds app.c <<'C'
long a[40000], b[40000];
int main(void) {
  int i = 0, k = 0;
  for (int part = 1; part <= 4; part++) {
    const int end = part * 10000;
    for (; i < end; i++) a[i] += part;
    while (k < end) {
      b[k] += part;
      k++;
    }
  }
  __builtin_printf("%ld %ld\n", a[0], b[0]);
}
C
  expect_match 'app.c:6: .*lastprivate\(i\)' summary
}

test_threadprivate_stays_out_of_executable_statements() {
  expect_patch_builds app.f <<'F'
      SUBROUTINE WORK(I, R)
      DIMENSION T(50)
      SAVE
      DO 10 K = 1, 50
   10 T(K) = I + K
      R = 0
      DO 20 K = 1, 50
   20 R = R + T(51-K)*K
      END
      DIMENSION OUT(10000)
      DO 30 I = 1, 10000
        CALL WORK(I, OUT(I))
   30 CONTINUE
      PRINT *, OUT(1), OUT(10000)
      END
F
  expect_match 'app.f:11: declined' summary
}

# Calls `gather` with two arrays, and whatever else does must keep that from being a proof.
write_gather() {
  cat >gather.c <<'C'
double one[20000], other[20000];
int from[20000];
void gather(double *to, double *source) {
  for (int i = 0; i < 20000; i++) to[i] = source[from[i]] + 1;
}
void start_(double **handle) { gather(*handle = one, other); }
void again_(double **handle) { gather(one, *handle); }
C
}

test_a_pointer_may_be_copied_as_a_fortran_handle() {
  write_gather
  expect_patch_builds app.f90 gather.c <<'F'
integer(8) :: handle, copy
call start(handle)
copy = handle
if (command_argument_count() > 0) call again(copy)
end
F
  expect_match 'gather.c:4: (declined|guarded)' summary
}

test_a_pointer_may_be_copied_as_characters() {
  write_gather
  expect_patch_builds app.cpp <<'C'
#include <cstring>
#include <string>
#include "gather.c"
int main(int argc, char **) {
  double *handle, *copy;
  start_(&handle);
  std::string message;
  message.append(reinterpret_cast<const char *>(&handle), sizeof handle);
  std::memcpy(&copy, message.data(), sizeof copy);
  if (argc > 1) again_(&copy);
}
C
  expect_match 'gather.c:4: (declined|guarded)' summary
}

test_a_collapsed_nest_needs_more_than_the_run_too() {
  cat >rows.c <<'C'
float a[600];
double fill(int n, int flag) {
  double sum = 7;
  for (int part = 0; part < 3; part++)
    for (long i = 0; i < n / 3; i++) {
      static int calls;
      if (flag) __builtin_printf("%d\n", ++calls);
      sum += a[13 * part + i] += 1;
    }
  return sum;
}
int main(int argc, char **argv) { fill(39, argc - 1); }
C
  profile rows.c
  tbda parallelize app.tbda --fork-cost 0 --sync-cost 0 >default.patch 2>summary
  expect_empty default.patch
  tbda parallelize app.tbda --fork-cost 0 --sync-cost 0 --observed >observed.patch 2>summary
  expect_match 'rows.c:4: observed.*collapse' summary
}
