# tbda parallelize. Each patch is applied, built, and run on several threads.

# parallelize COMPILER FILE OPTIONS...: saves standard input as the file, and patches it.
parallelize() {
  local compiler=$1 file=$2
  cat >"$file"
  cp "$file" original
  tbda cc "$compiler" -O1 "$file" -o app
  tbda run -o app.tbda -- ./app >serial
  tbda parallelize app.tbda "${@:3}" >changes.patch 2>summary
  [[ ! -s changes.patch ]] || patch -s --binary --fuzz=0 -p1 <changes.patch
  "$compiler" -O2 -fopenmp "$file" -o threaded
  for threads in 2 5; do OMP_NUM_THREADS=$threads ./threaded | cmp - serial; done
}

test_clauses() {
  parallelize gcc app.c --observed <<'C'
#include <stdio.h>
int a[900], b[1800], bins[8];
void fill(int* pair, int i) { pair[0] = i; pair[1] = i % 7; }
int main(void) {
  int i, t, pair[2], last = 0, found = -1, top = 0, k = 0;
  long sum = 0;
  for (i = 0; i < 900; i++) {
    fill(pair, i);
    t = pair[0] * pair[1];
    a[i] = last = t;
    if (t % 500 == 4) found = i;
  }
  if (found) for (int j = 0; j < 900; j++) { sum += a[j]; bins[a[j] % 8]++; if (a[j] > top) top = a[j]; }
  for (int j = 899; j >= 0; j--) { b[k] = a[j]; k += 2; }
  printf("%d %d %d %ld %d %d %d %d\n", i, last, found, sum, bins[3], top, b[10], k);
}
C
  expect_match '^  /\* tbda: proved \*/$' app.c
  expect_match 'firstprivate\(pair\) lastprivate\(i, last, pair\) lastprivate\(conditional:found\) private\(t\)$' app.c
  expect_match 'reduction\(\+:bins, sum\) reduction\(max:top\)' app.c
  expect_match 'linear\(k:2\) /\* tbda: proved' app.c
  expect_match '^3 directives; predicted speedup [56]\.' summary
}

test_a_variable_length_array_is_copied() {
  parallelize gcc app.c <<'C'
#include <stdio.h>
int a[900];
int main(int argc, char** argv) {
  int row[argc + 1];
  for (int i = 0; i < 900; i++) { row[0] = i; row[argc] = 2; a[i] = row[0] * row[1]; }
  printf("%d\n", a[899]);
}
C
  expect_match 'parallel for firstprivate\(row\)' app.c
}

test_reductions_through_pointers() {
  parallelize gcc app.c --sync-cost 1 --observed <<'C'
#include <stdio.h>
int a[300][4], total[4], count[16];
void columns(int* y, int n) {
  for (int i = 0; i < 300; i++)
    for (int j = 0; j < n; j++) y[j] += a[i][j] + i;
}
void histogram(int* h) {
  for (int i = 0; i < 300; i++) h[(a[i][0] + i) % 16] ^= i;
}
int main(void) {
  columns(total, 4);
  histogram(count);
  printf("%d %d\n", total[3], count[5]);
}
C
  expect_match 'reduction\(\+:y\[0:n\]\)' app.c
  expect_match '#pragma omp atomic' app.c
}

test_constant_distances() {
  parallelize gcc app.c --sync-cost 1 <<'C'
#include <stdio.h>
unsigned grid[60][60], line[400];
int main(void) {
  for (int i = 1; i < 60; i++)
    for (int j = 1; j < 59; j++)
      grid[i][j] = grid[i - 1][j + 1] * 3 + grid[i][j - 1] + i;
  for (int i = 395; i >= 0; i--) {
    line[i] = line[i + 4] * 5 + i;
  }
  printf("%u %u\n", grid[59][58], line[1]);
}
C
  expect_match 'ordered\(2\) schedule\(static, 1\)' app.c
  expect_match 'ordered depend\(sink: i-1, j\+1\)$' app.c
  expect_match 'ordered depend\(sink: i\+4\)$' app.c
}

test_a_light_recurrence_gets_simd() {
  parallelize gcc app.c <<'C'
#include <stdio.h>
unsigned a[400], x = 1;
int main(void) {
  for (int i = 8; i < 400; i++) a[i] = a[i - 8] * 5 + i;
  for (int i = 0; i < 400; i++) if (i % 4 == 0) x = x * 3 + a[i];
  printf("%u %u\n", a[399], x);
}
C
  expect_match 'simd safelen\(8\)' app.c
  expect_match '^1 directive;' summary
}

test_what_cannot_be_said_is_declined() {
  parallelize gcc app.c <<'C'
#include <stdio.h>
#define EACH(i) for (int i = 0; i < 500; i++)
int a[500], total;
void add(int value) { total += value; }
int main(void) {
  EACH(i) a[i] = i;
  for (int i = 0; i < 500; i++) add(a[i]);
  for (int i = 0; i < 500; i++) { static int t; t = a[i]; a[i] = t * t; }
  for (int i = 0; i < 500; i++) { if (a[i] < 0) break; a[i]++; }
  int i = 0;
  while (i < 500) a[i++] += total;
  printf("%d\n", a[77]);
}
C
  expect_empty changes.patch
  expect_match 'app.c:6: declined .* macro' summary
  expect_match 'app.c:7: declined .* making them atomic would cost more' summary
  expect_match 'app.c:8: declined .* t has no name that a clause could use' summary
  expect_match 'app.c:9: declined .* jump' summary
  expect_match 'app.c:11: declined .* canonical' summary
}

test_templates_and_containers() {
  parallelize g++ app.cpp <<'C'
#include <cstdio>
#include <vector>
template <int Lag> void shift(std::vector<int>& v) {
  for (int i = 1; i < 999; i++) v[i] = v[i - Lag] + 1;
}
int main() {
  std::vector<int> v(999);
  shift<0>(v);
  shift<1>(v);
  long sum = 0;
  for (int x : v) sum += x;
  std::printf("%ld\n", sum);
}
C
  expect_match 'app.cpp:4: declined .* another instance' summary
  expect_match 'app.cpp:11: .*parallel for reduction\(\+:sum\)' summary
}

test_cxx_objects_captures_and_thread_locals() {
  parallelize g++ app.cpp <<'C'
#include <complex>
#include <cstdio>
struct Pair { int scratch, fixed; Pair(int value) : scratch(0), fixed(value) {} };
thread_local int scale = 1, own;
int a[900];
int main() {
  scale = 3;
  Pair pair(7);
  std::complex<double> sum = 0;
  int seen = 0;
  auto see = [&](int i) { seen = i; };
  for (int i = 0; i < 900; i++) { pair.scratch = i; a[i] = pair.scratch + pair.fixed; }
  for (int i = 0; i < 900; i++) { own = a[i]; a[i] += own; }
  for (int i = 0; i < 900; i++) a[i] *= scale;
  for (int i = 0; i < 900; i++) sum += std::complex<double>(a[i], 1);
  for (int i = 0; i < 900; i++) { see(i); a[i] += seen; }
  std::printf("%d %g\n", a[899], sum.real());
}
C
  expect_match 'app.cpp:12: .* parallel for firstprivate\(pair\)$' summary
  expect_match 'app.cpp:13: declined .* thread-local own' summary
  expect_match 'app.cpp:14: declined .* thread-local scale' summary
  expect_match 'app.cpp:15: declined .* sum a reduction: it is a structure' summary
  expect_match 'app.cpp:16: declined .* seen private' summary
}

test_a_second_iterator_is_not_linear() {
  parallelize g++ app.cpp <<'C'
#include <cstdio>
#include <vector>
int main() {
  std::vector<int> to(900);
  auto out = to.begin();
  for (int i = 0; i < 900; i++) *out++ = i;
  std::printf("%d\n", to[899]);
}
C
  expect_match 'app.cpp:6: declined .* pass on out.* cannot step it' summary
}

test_the_variables_of_an_inlined_matmul_get_no_clause() {
  parallelize gfortran app.f90 <<'F'
program main
  real :: turn(3, 3) = 2, from(3, 200) = 1, to(3, 200)
  do j = 1, 200
    to(:, j) = matmul(turn, from(:, j))
  end do
  print *, sum(to)
end program
F
  expect_match 'app.f90:3: .* parallel do$' summary
}

test_a_name_that_a_construct_binds_gets_no_clause() {
  parallelize gfortran app.f90 <<'F'
program main
  type box
    class(*), allocatable :: item
  end type
  type(box) :: boxes(200)
  integer :: values(200), j
  do j = 1, 200
    allocate (boxes(j)%item, source=j)
  end do
  do j = 1, 200
    select type (inside => boxes(j)%item)
    type is (integer)
      values(j) = inside
    end select
  end do
  print *, sum(values)
end program
F
  expect_no_match 'omp.*inside' app.f90
}

test_the_variable_behind_a_pointer_function_gets_no_clause() {
  parallelize gfortran app.f90 --observed <<'F'
program main
  real, target :: cells(900)
  do i = 1, 900
    cell(i) = i
  end do
  print *, sum(cells)
contains
  function cell(at)
    real, pointer :: cell
    integer :: at
    cell => cells(at)
  end function
end program
F
  expect_match 'app.f90:3: .* parallel do$' summary
}

test_fortran_arrays_with_descriptors() {
  parallelize gfortran app.f90 <<'F'
program main
  integer :: a(20, 200), j
  integer, allocatable :: work(:), bins(:)
  integer, pointer :: view(:)
  allocate (work(20), bins(4), view(20))
  bins = 0
  do j = 1, 200
    work = j
    a(:, j) = work(20:1:-1)
    bins(mod(j, 4) + 1) = bins(mod(j, 4) + 1) + work(2)
  end do
  do j = 1, 200
    view = a(:, j)
    a(:, j) = view(20:1:-1) + 1
  end do
  call shift(a, work)
  print *, sum(a), bins
contains
  subroutine shift(x, scratch)
    integer :: x(:, :), scratch(:), k
    do k = 1, 200
      scratch(:) = x(:, k) + k
      x(:, k) = scratch(20:1:-1)
    end do
  end subroutine
end program
F
  expect_match 'app.f90:7: .*private\(work\) reduction\(\+:bins\)' summary
  expect_match 'app.f90:12: declined .* view private' summary
  expect_match 'app.f90:21: .*private\(scratch\)' summary
}

test_free_form_fortran() {
  parallelize gfortran app.f90 --sync-cost 1 <<'F'
program main
  implicit none
  integer :: a(50, 50), i, j, a_rather_long_name_for_a_total, another_long_name_for_a_scratch
  logical :: fine
  a = 1
  do j = 2, 50
    do i = 2, 50
      a(i, j) = mod(a(i, j - 1) + a(i - 1, j), 1000)
    end do
  end do
  a_rather_long_name_for_a_total = 0
  fine = .true.
  outer: do j = 1, &
      50  ! a comment; with a semicolon
    do i = 1, 50
      another_long_name_for_a_scratch = a(i, j) * 2
      a_rather_long_name_for_a_total = a_rather_long_name_for_a_total + another_long_name_for_a_scratch
      fine = fine .and. a(i, j) < 990
    end do
  end do outer
  print *, a_rather_long_name_for_a_total, fine
end program
F
  expect_match 'omp ordered depend\(sink: j-1, i\)' app.f90
  expect_match '^  !\$omp& .*reduction\(\.and\.:fine\)' app.f90
  expect_match '! tbda: ' app.f90
}

test_fixed_form_fortran() {
  parallelize gfortran app.f <<'F'
      PROGRAM MAIN
      INTEGER A(40,40), WORKARRAYWITHALONGNAME(2), TOTALWITHALONGNAME
      TOTALWITHALONGNAME = 0
C     DO 10 IN A COMMENT
      DO 10 J = 1,
     &          40
      DO 10 I = 1, 40
         WORKARRAYWITHALONGNAME(1) = I * J
         A(I,J) = WORKARRAYWITHALONGNAME(1)
         TOTALWITHALONGNAME = TOTALWITHALONGNAME + A(I,J)
   10 CONTINUE
      PRINT *, A(7,9), TOTALWITHALONGNAME
      END
F
  expect_match '^!\$omp parallel do' app.f
  expect_match '^!\$omp& ' app.f
  expect_no_match '.{73}' app.f
}

test_a_file_as_users_save_it() {
  printf '\xef\xbb\xbfint a[999];\r\nint main(void) {\r\n\t/* d\xe9j\xe0 */ for (int i = 0; i < 999; i++) a[i] = i; }' |
    parallelize gcc 'my é.c'
  expect_equal "$(grep -c $'\r$' 'my é.c')" 4
  mv 'my é.c' patched
  install -m 640 original 'my é.c'
  tbda parallelize app.tbda --apply >/dev/null
  cmp patched 'my é.c'
  expect_equal "$(stat -c %a 'my é.c')" 640
  expect_error 'has changed since' tbda parallelize app.tbda --apply
  cmp patched 'my é.c'
}
