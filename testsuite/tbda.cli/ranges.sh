# Ranges stand for the same events as the per-access mode writes, in far less room.

# graph NAME COMPILER...: builds and runs a program, and leaves NAME.json.
graph() {
  tbda cc "${@:2}" -o app
  tbda run -o app.tbda -- ./app >"$1.out"
  tbda report --format=json app.tbda -o "$1.json"
}

expect_same_graph() {
  graph ranges "$@"
  graph single "$@" -fplugin-arg-tbda-per-access
  cmp ranges.out single.out
  cmp ranges.json single.json
  expect_json '.edges | length > 5' ranges.json
}

test_cxx() {
  for level in -O0 -O2 '-O2 -fwrapv'; do expect_same_graph g++ $level "$PROGRAMS/ranges.cpp"; done
}

test_fortran() {
  cat >app.f90 <<'END'
program sections
  real, allocatable :: a(:, :)
  integer :: i
  allocate (a(50, 50), source=1.0)
  call shift(a(3, :), a(50:1:-1, 3))
  a(2:, :) = a(:49, :)
  do i = 48, 1, -2
    a(i, 1) = a(i + 2, 1) + a(1, i)
  end do
  print *, i, sum(a)
contains
  subroutine shift(x, y)
    real :: x(:), y(:)
    integer :: k
    do k = 5, 40
      x(k) = x(k - 1) + y(k)
    end do
  end
end
END
  expect_same_graph gfortran -O2 app.f90
}

test_the_trace_of_an_affine_loop_does_not_grow_with_its_length() {
  cat >app.c <<'END'
#include <stdlib.h>
int a[1000000];
int main(int argc, char** argv) {
  for (int i = 1, n = atoi(argv[1]); i < n; i++) a[i] = a[i - 1] + 1;
}
END
  tbda cc gcc -O2 app.c -o app
  tbda run --trace short.trace -- ./app 10
  tbda run --trace long.trace -- ./app 1000000
  (($(stat -c %s long.trace) < $(stat -c %s short.trace) + 100))
}

test_an_affine_loop_is_still_vectorised() {
  echo 'void add(float* restrict a, float* b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }' >add.c
  tbda cc gcc -O3 -fopt-info-vec -c add.c 2>remarks
  expect_match 'loop vectorized' remarks
}

test_a_loop_may_be_left_by_a_case_of_a_switch() {
  cat >app.c <<'C'
char text[] = "a b c";
int main(void) {
  for (char *at = text;; at++) {
    switch (*at) {
      case 0: goto end;
      case ' ': *at = '_';
    }
  }
end:
  return text[1] != '_';
}
C
  profile app.c -O2 -fchecking=2
  expect_report 'loop_in("main").iterations == 6'
}
