# Small Fortran programs in which a name, an option or gfortran's own optimiser could make a patch
# wrong. Each is profiled without an argument, and compared with its serial form on the argument 1.

# shellcheck source=testsuite/lib/patches.sh
source "$TESTSUITE/lib/patches.sh"

# module_in FILE: saves standard input as the file, and writes its modules for those that use them.
module_in() {
  cat >"$1"
  gfortran -fsyntax-only "$1"
}

# with_scratch_array FILE OPTIONS...: standard input declares the `w(20000)` of a loop's callee.
with_scratch_array() {
  {
    echo 'subroutine smooth(x, s)'
    cat
    cat <<'F'
  do k = 1, 20000
    w(k) = x + k
  end do
  s = 0
  do k = 1, 20000
    s = s / 2 + w(20001 - k)
  end do
end
real a(400)
do i = 1, 400
  call smooth(real(i), a(i))
end do
print *, sum(a)
end
F
  } | expect_patch_builds "$@"
}

test_do_concurrent_is_nested_as_gfortran_nests_it() {
  for level in -O0 -O2; do
    expect_patch_builds app.f90 "$level" <<'F'
real(8), save :: a(2000, 40)
integer(8) i
do concurrent (j = 1:40, i = 1:2000)
  a(i, j) = wave(i, j)
end do
print *, a(7, 9), a(2000, 40)
contains
pure real(8) function wave(i, j)
  integer(8), intent(in) :: i
  integer, intent(in) :: j
  wave = sin(1d0 * i * j)
end function
end
F
    expect_match 'app.f90:3: proved' summary
    grep -A1 'omp parallel do' app.f90 >"outermost$level"
  done
  expect_match 'do i = 1, 2000' outermost-O0
  expect_match 'do j = 1, 40' outermost-O2
}

test_a_save_that_the_text_hides_keeps_an_array_shared() {
  echo 'save w' >save.inc
  for lines in 'real w(20000)\n#ifndef SHORT_LIVED\nsave w\n#endif' \
    'real w(20000)\ninclude "save.inc"' '#define KEEP save\nreal, KEEP :: w(20000)'; do
    printf '%b\n' "$lines" | with_scratch_array app.F90
    expect_match 'declined.*can make w private' summary
  done
  printf '%s\n' 'real w(20000)' 'data w /20000*0./' | with_scratch_array app.F90 -finit-local-zero
  expect_match 'declined.*can make w private' summary
}

test_a_save_is_sure_behind_a_branch_that_has_ended() {
  printf '%s\n' '#ifdef USE_MPI' 'use mpi' '#endif' 'real w(20000)' 'save w' |
    with_scratch_array app.F90
  expect_match 'threadprivate\(w\)' app.F90
}

test_a_save_of_something_else_leaves_an_array_to_each_call() {
  printf '%s\n' 'common /other/ z' 'save /other/' >other.inc
  printf '%s\n' '#ifdef USE_MPI' 'use mpi' '#endif' 'real w(20000)' 'include "other.inc"' |
    with_scratch_array app.F90
  expect_match 'w must not be saved' app.F90
}

test_a_constant_named_save_saves_nothing() {
  expect_patch_builds app.f90 <<'F'
subroutine show(k)
  integer, parameter :: save = 4000000
  real(8), dimension(save) :: w
  w(:9) = k
  print *, w(k), sum(w(:9))
end
real(8), save :: a(90000)
do i = 1, 90000
  a(i) = sqrt(1d0 * i)
end do
call show(int(a(9)))
end
F
  expect_match '^ *!\$ save :: w' app.f90
}

test_an_included_procedure_gets_no_save_that_only_one_instance_needs() {
  cat >body.inc <<'F'
function smooth(x) result(s)
  real(wp), intent(in) :: x
  real(wp) :: s, w(10000)
  do k = 1, 10000
    w(k) = x + k
  end do
  s = 0
  do k = 1, 10000
    s = s / 2 + w(10001 - k)
  end do
end function
F
  expect_patch_builds app.f90 <<'F'
module single
  integer, parameter :: wp = 4
contains
  include 'body.inc'
end
module double
  integer, parameter :: wp = 8
contains
  include 'body.inc'
end
use single, only: rough => smooth
use double, only: fine => smooth
real a(400)
do i = 1, 400
  a(i) = rough(real(i))
end do
print *, sum(a), fine(1d0)
end
F
  expect_match 'app.f90:14: proved' summary
  expect_no_match 'save' body.inc
}

test_a_bound_with_the_same_call_twice_gets_no_directive() {
  for level in -O0 -O2; do
    expect_declined app.f90 'a bound has the same call twice' "$level" <<'F'
real(8), save :: a(900001)
call roots(a)
contains
subroutine roots(y)
  real(8) y(:)
  do i = 1, size(y) - mod(size(y), 2), 2
    y(i) = sqrt(y(i) + i)
  end do
end subroutine
end
F
  done
}

test_a_bound_may_have_an_element_twice_and_a_call_of_another_bound() {
  for level in -O0 -O2; do
    expect_patch_builds app.f90 "$level" <<'F'
real(8), save :: a(90000)
call roots(a, [300])
print *, a(60000)
contains
subroutine roots(y, n)
  real(8) y(:)
  integer n(1)
  do i = size(y) / 2, min(size(y), n(1) * n(1))
    y(i) = sqrt(y(i) + i)
  end do
end subroutine
end
F
    expect_match 'app.f90:8: (proved|guarded)' summary
  done
}

# with_update STATEMENT OPTIONS...: in a loop that only `atomic` can serve.
with_update() {
  MACHINE=(--fork-cost 1 --sync-cost 1)
  expect_patch_builds app.f90 -O2 "${@:2}" <<F
module sums
  integer, parameter :: weights(2) = [1, 2]
contains
  subroutine count(h, total)
    integer h(*)
    integer, allocatable :: total
    do i = 1, 4000
      k = 5 + nint(sin(1. * i) * sin(2. * i) + cos(3. * i))
      $1
    end do
  end subroutine
end
use sums
integer :: h(9) = 0
integer, allocatable :: total
allocate(total, source=0)
call count(h, total)
print *, h, total
end
F
}

test_no_atomic_stands_on_arithmetic_with_a_constant_array() {
  for array in '[1, 2]' '(/1, 2/)' weights; do
    with_update "h(k) = h(k) + sum($array * (k + 1))"
    expect_no_match 'omp atomic' app.f90
  done
}

test_no_atomic_stands_on_an_allocatable_scalar() {
  with_update 'total = total + k' -fno-realloc-lhs
  expect_no_match 'omp atomic' app.f90
  with_update 'h(k) = h(k) + k' -fno-realloc-lhs
  expect_match 'omp atomic' app.f90
}

test_a_test_names_no_private_parent_type() {
  expect_patch_builds app.f90 <<'F'
module grids
  type, private :: base
    integer :: n, shift
  end type
  type, extends(base) :: grid
  end type
  type :: sizes
    integer :: n, shift
  end type
  type :: mesh
    type(sizes) :: sizes
  end type
end
subroutine move(g, m, a)
  use grids
  type(grid) g
  type(mesh) m
  real(8) a(*)
  do i = 1, g%n
    a(i) = sin(a(i + g%shift))
  end do
  do i = 1, m%sizes%n
    a(i) = sin(a(i + m%sizes%shift))
  end do
end
use grids
real(8), save :: a(40000) = 1
k = merge(1, 20000, command_argument_count() > 0)
call move(grid(20000, k), mesh(sizes(20000, k)), a)
print *, sum(a)
end
F
  expect_match 'app.f90:19: guarded' summary
  expect_match 'app.f90:22: guarded' summary
}

test_a_variable_may_be_renamed_in_another_file() {
  module_in modules.f90 <<'F'
module first
  integer :: n
end
module second
  integer :: n
end
module renaming
  use first, only: shift => n
end
F
  echo 'use first, only: shift => n' >renaming.inc
  for import in 'use renaming' 'include "renaming.inc"'; do
    expect_patch_builds app.f90 modules.f90 <<F
module mover
  $import
  use second
contains
  subroutine move(x)
    real(8) x(*)
    do i = 1, n
      x(i) = sqrt(x(i + shift) + 1) + x(i)
    end do
  end subroutine
end
use mover
real(8), save :: x(40000) = 1
n = 20000
shift = merge(1, 20000, command_argument_count() > 0)
call move(x)
print *, sum(x)
end
F
    expect_match 'app.f90:7: declined' summary
  done
}

test_a_block_in_the_body_may_import_a_variable() {
  for outside in '' 'use sums'; do
    expect_patch_builds app.f90 <<F
module sums
  integer :: total = 0, bins(90000) = 0
end
subroutine add()
  $outside
  do i = 1, 400000
    k = 1 + int(3 * abs(sin(1d0 * i)))
    block
      use sums, only: total, bins
      total = total + k
      bins(k) = bins(k) + 1
    end block
  end do
end
use sums
call add()
print *, total, bins(:3)
end
F
    expect_no_match 'reduction' app.f90
  done
}

test_a_submodule_has_the_names_of_its_parent() {
  module_in parent.f90 <<'F'
module parent
  integer :: size
  interface
    module subroutine count(h, n)
      real(8), intent(inout) :: h(n)
    end subroutine
  end interface
end
F
  printf '%s\n' 'use parent' 'real(8) :: h(9) = 0' 'call count(h, 9)' 'print *, h' 'end' >main.f90
  MACHINE=(--fork-cost 1 --sync-cost 1)
  expect_patch_builds app.f90 parent.f90 main.f90 <<'F'
submodule (parent) child
contains
  module subroutine count(h, n)
    real(8), intent(inout) :: h(n)
    do i = 1, 40000
      k = 1 + int((n - 1) * abs(sin(1d0 * i)))
      h(k) = h(k) + 1
    end do
  end subroutine
end
F
  expect_match 'omp parallel do' app.f90
  expect_no_match 'size\(' app.f90
}

test_an_interface_may_extend_max() {
  local module='module duals
  type dual
    real(8) value
  end type
  interface max
    module procedure larger
  end interface
contains
  type(dual) function larger(a, b)
    type(dual), intent(in) :: a, b
    larger = dual(max(a%value, b%value))
  end function
end' main='use duals
k = 0
do i = 1, 400000
  k = max(k, mod(3 * i, 1001))
end do
print *, k
end'
  printf '%s\n' "$module" "$main" | expect_patch_builds both.f90
  expect_match 'both.f90:16: declined.*max' summary
  module_in duals.f90 <<<"$module"
  expect_patch_builds app.f90 duals.f90 <<<"$main"
  expect_match 'app.f90:3: declined.*max' summary
}

test_a_common_block_may_go_on_after_an_interface() {
  expect_patch_builds app.f90 <<'F'
subroutine smooth(x, s)
  common /work/ w(10), z
  w = x
  s = w(3) + w(4)
end
real, save :: a(40000)
common /work/ w(10)
interface
  subroutine other()
  end subroutine
end interface
common /work/ z
do i = 1, 40000
  call smooth(real(i), a(i))
end do
print *, a(7)
end
F
  expect_match 'app.f90:13: declined' summary
}

test_static_associate_names_may_overlap() {
  expect_patch_builds app.f90 -O2 -fno-automatic <<'F'
subroutine advance(a, n, k)
  real(8) a(2 * n)
  associate(new => a(k + 1:), old => a(1:))
    do i = 1, n
      new(i) = old(i) + sqrt(1d0 * i)
    end do
  end associate
end
real(8) :: a(400000) = 1
call advance(a, 200000, merge(1, 200000, command_argument_count() > 0))
print *, a(200001)
end
F
  expect_match 'app.f90:4: guarded' summary
}

test_a_patch_frees_its_copy_even_if_that_is_saved() {
  expect_patch_builds app.f90 -O2 -fno-automatic <<'F'
module work
  real(8) w(4), roots(20000)
contains
  subroutine fill(x)
    real(8) x
    w = x
  end subroutine
  subroutine step(a)
    real(8) a(20000)
    integer i
    do i = 1, 20000
      call fill(a(i))
      roots(i) = sqrt(w(2) + i)
    end do
  end subroutine
end
use work
real(8) :: a(20000) = 1
call step(a)
call step(a)
print *, roots(700), w
end
F
  expect_match 'deallocate\(tbda_copy_w\)' app.f90
}

test_a_patch_frees_its_mask_even_if_that_is_saved() {
  expect_patch_builds app.f90 -O2 -fno-automatic <<'F'
real(8) :: a(20000) = 1
do k = 1, 2
  do concurrent (i = 1:20000, a(i) > 0)
    a(i) = sin(a(i) + i)
  end do
end do
print *, a(700)
end
F
  expect_match 'deallocate\(tbda_mask\)' app.f90
}

test_pointers_stay_pointers_in_a_callee_of_assumed_shape() {
  expect_declined app.f90 'do not overlap' -O2 <<'F'
module levels
  type field
    real(8), pointer :: new(:), old(:)
  end type
contains
  subroutine put(x, i, value)
    real(8) x(:), value
    x(i) = value
  end subroutine
  real(8) function get(x, i)
    real(8) x(:)
    get = x(i)
  end function
  subroutine advance(u)
    type(field) u
    do i = 2, 50000
      call put(u%new, i, get(u%old, i - 1) + sin(1d0 * i))
    end do
  end subroutine
end
use levels
type(field) u
allocate(u%new(50000), u%old(50000))
if (command_argument_count() > 0) u%old => u%new
call advance(u)
end
F
}

test_only_allocatable_rows_are_apart_in_a_callee() {
  expect_patch_builds app.f90 -O2 <<'F'
module patches
  type patch
    real(8), pointer :: view(:)
    real(8), allocatable :: own(:)
  end type
contains
  subroutine relax(x, i)
    real(8) x(:)
    do k = 2, size(x)
      x(k) = (x(k) + x(k - 1)) / 2 + sqrt(1d0 * i * k)
    end do
  end subroutine
  subroutine sweep(p)
    type(patch) p(2000)
    do i = 1, 2000
      call relax(p(i)%view, i)
    end do
    do i = 1, 2000
      call relax(p(i)%own, i)
    end do
  end subroutine
end
use patches
type(patch), save :: p(2000)
real(8), target :: pool(20, 2000) = 1
do i = 1, 2000
  p(i)%view => pool(:, merge(1, i, command_argument_count() > 0))
  p(i)%own = pool(:, i)
end do
call sweep(p)
print *, pool(7, 1), p(9)%own(7)
end
F
  expect_match 'app.f90:15: declined' summary
  expect_match 'app.f90:18: proved' summary
}

test_a_later_invocation_may_read_scratch_under_another_name() {
  expect_patch_builds app.f90 -O2 <<'F'
subroutine advance(r, n)
  real(8) r(n)
  real(8), allocatable :: new(:), old(:), spare(:)
  allocate(new(8), old(8), source=0d0)
  do level = 1, 2
    do i = 1, n
      do k = 1, 8
        new(k) = sqrt(1d0 * i + k)
      end do
      r(i) = new(mod(i, 8) + 1) + old(3)
    end do
    call move_alloc(new, spare)
    call move_alloc(old, new)
    call move_alloc(spare, old)
  end do
end
real(8), save :: r(20000)
call advance(r, 20000)
print *, r(77)
end
F
  expect_match 'app.f90:6: guarded.*lastprivate\(new\)' summary
}

test_output_that_never_runs_makes_its_counter_private() {
  expect_patch_builds app.f90 -O2 <<'F'
subroutine scale(a, c, column, verbose)
  real(8) a(20000), c(3)
  integer column
  logical verbose
  j = column
  do i = 1, 20000
    if (verbose) print *, (j, c(j), j = 1, 3)
    a(i) = c(j) * sqrt(a(i))
  end do
end
real(8) :: a(20000) = 2, c(3) = [1, 2, 3]
call scale(a, c, 2, command_argument_count() > 1)
print *, a(20000)
end
F
  expect_match 'app.f90:6: guarded.*firstprivate\(j\)' summary
}

test_an_array_of_structures_is_no_table_of_indices() {
  expect_declined app.f90 'only the run shows' -O2 <<'F'
module mesh
  type cell
    integer node(4)
  end type
contains
  subroutine scatter(cells, u)
    type(cell) cells(:)
    real(8) u(:)
    integer i
    do i = 1, 5000
      u(cells(i)%node(1)) = weight(i)
    end do
  end subroutine
  real(8) function weight(i)
    weight = 0
    do k = 1, 30
      weight = sin(weight + i)
    end do
  end function
end
use mesh
type(cell), save :: cells(5000)
real(8) u(5000)
do i = 1, 5000
  cells(i)%node(1) = 5001 - i
end do
call scatter(cells, u)
end
F
}

test_unset_scratch_is_not_compared_where_that_would_trap() {
  expect_patch_builds app.f90 -O2 -finit-real=snan -ffpe-trap=invalid <<'F'
subroutine smooth(w, r, m)
  integer m, i, k
  real(8) w(40000), r(20000)
  do i = 1, 20000
    do k = 1, m
      w(k) = sqrt(1d0 * i + k)
    end do
    r(i) = sum(w(1:m))
  end do
end
real(8) w(40000), r(20000)
call smooth(w, r, 20)
print *, r(5)
end
F
  expect_match 'app.f90:4: declined' summary
}

test_an_include_between_two_loops_keeps_them_from_collapse() {
  echo 'a(1, j) = j' >edge.inc
  expect_patch_builds app.F90 -O2 <<'F'
real(8), save :: a(100000, 2)
do j = 1, 2
#include "edge.inc"
  do i = 2, 100000
    a(i, j) = sqrt(1d0 * i + j)
  end do
end do
print *, a(1, :), a(5, :)
end
F
  expect_match 'app.F90:4: proved' summary
}

test_atomic_takes_no_array_that_a_later_build_may_expand() {
  MACHINE=(--fork-cost 1 --sync-cost 1)
  expect_patch_builds app.f90 -O0 <<'F'
subroutine tally(h, key)
  real(8) h(*)
  integer key(20000)
  real(8), parameter :: weights(3) = [1, 2, 3]
  do i = 1, 20000
    k = nint(sqrt(1d0 * i))
    h(key(i)) = h(key(i)) + sum(weights * (k + 1))
  end do
  do i = 1, 20000
    h(key(i)) = h(key(i)) + weights(mod(i, 3) + 1) * nint(sqrt(1d0 * i))
  end do
end
real(8) :: h(100) = 0
integer :: key(20000) = 5
call tally(h, key)
print *, h(5)
end
F
  expect_match 'app.f90:9: proved' summary
  gfortran -O2 -fopenmp app.f90 -o patched
  expect_serial_result
}

test_the_keyword_kind_hides_no_intrinsic_but_a_constant_does() {
  for constant in wide kind; do
    expect_patch_builds app.f90 -O2 <<F
parameter ($constant = 8)
real(kind=8), save :: a(50000)
real(kind=8) least
integer i, place
a(77) = real(-1, kind=8)
least = 1
do i = 1, 50000
  if (a(i) < least) then
    least = a(i)
    place = i
  end if
end do
print *, least, place
end
F
    mv summary "summary-$constant"
  done
  expect_match 'app.f90:7: proved' summary-wide
  expect_match 'app.f90:7: declined' summary-kind
}

test_what_a_pure_function_reads_for_a_bound_counts() {
  module_in counts.f90 <<'F'
module counts
contains
  pure integer function positive(a)
    integer, intent(in) :: a(9000)
    positive = count(a > 0)
  end function
end
F
  expect_patch_builds app.f90 -O1 counts.f90 <<'F'
use counts
integer :: a(9000) = 1, b(9000) = 1
do i = 1, positive(a)
  b(i) = nint(sqrt(1d0 * i))
end do
do i = 1, positive(a)
  a(i) = -b(i)
end do
print *, sum(a)
end
F
  expect_match 'app.f90:3: proved' summary
  expect_match 'app.f90:6: declined' summary
}

test_no_thread_computes_out_of_turn_what_may_trap() {
  expect_patch_builds app.f90 -O1 -finit-real=snan -ffpe-trap=invalid,zero <<'F'
real(8), save :: a(9000) = 5
real(8) zero, least, inverse, x, unset, passed, total
logical found, wants
integer i
wants = command_argument_count() == 0
zero = merge(1, 0, wants)
found = .not. wants
do i = 1, 9000
  if (found) cycle
  if (i / zero < 0) found = .true.
end do
a(1) = 1
least = 9
do i = 1, 9000
  x = 5 - a(i)
  if (a(i) < least) then
    least = a(i)
    inverse = 1 / x
  end if
end do
if (wants) unset = 0
do i = 1, 9000
  if (wants) unset = unset + a(i)
end do
if (wants) passed = 0
do i = 1, 9000
  if (wants) call add(passed, a(i))
end do
total = 0
do i = 1, 9000
  total = total + a(i)
end do
if (wants) print *, nint(unset + passed)
if (found) print *, inverse, total
end
subroutine add(total, x)
  real(8) total, x
  total = total + x
end
F
  expect_match 'app.f90:8: declined.*can be evaluated in every iteration' summary
  expect_match 'app.f90:14: declined' summary
  expect_match 'app.f90:22: declined.*unset has a value' summary
  expect_match 'app.f90:26: declined' summary
  expect_match 'app.f90:30: proved' summary
}

test_a_team_shares_the_counter_of_an_implied_do() {
  expect_patch_builds app.f90 -O1 <<'F'
subroutine search(a, c, column, verbose)
  real(8) a(20000), c(3), least, v
  integer column, place, i
  logical verbose
  j = column
  least = 1d9
  do i = 1, 20000
    if (verbose) print *, (j, c(j), j = 1, 3)
    v = c(j) * sqrt(a(i))
    if (v < least) then
      least = v
      place = i
    end if
  end do
  print *, least, place
end
real(8) :: a(20000) = 2, c(3) = [1, 2, 3]
call search(a, c, 2, command_argument_count() > 1)
end
F
  expect_match 'app.f90:7: guarded.*firstprivate\(j\)' summary
}

test_a_product_of_long_names_stays_within_its_columns() {
  local last=the_last_place_at_which_the_element_was_above_the_threshold
  expect_patch_builds app.f <<F
      subroutine move(a, number_of_points_along_x,
     & number_of_points_along_y, number_of_field_components, k)
      implicit real*8 (a-h), integer (i-z)
      dimension a(*)
      do i = 1, number_of_points_along_x * number_of_points_along_y
     &   * number_of_field_components
        a(i) = sqrt(a(i + k) + i)
      end do
      do i = 1, 9000
        if (a(i) .gt. 2)
     &$last = i
      end do
      print *,
     &$last + 0
      end
      real*8 :: a(18000) = 1
      call move(a, 30, 100, 3, 9000 - 8999 * iargc())
      print *, a(8000)
      end
F
  expect_match 'app.f:5: guarded' summary
  expect_match 'app.f:9: proved.*conditional' summary
  expect_no_match '^.{73}' app.f
}

test_a_save_is_written_only_where_it_compiles() {
  local name=scratch_space_for_the_fluxes_across_faces
  expect_patch_builds app.F90 -std=f2008 <<F
#define size_of_other 20000
subroutine indented(k)
  real(8) :: $name(20000), &
$(printf '%90s' x)
  $name(k) = k
  print *, $name(k)
end
subroutine saved(k)
#ifdef SINGLE
  real w(9000)
#else
  real(8) w(9000)
#endif
  save
  w(k) = k
  print *, w(k)
end
subroutine capitals(k)
  real(8) SIZE_OF_OTHER(9000)
  SIZE_OF_OTHER(k) = k
  print *, SIZE_OF_OTHER(k)
end
real(8), save :: a(9000)
do i = 1, 9000
  a(i) = sqrt(1d0 * i)
end do
call indented(int(a(9)))
call saved(3)
call capitals(4)
end
F
  expect_equal "$(grep '^ *!\$ save' app.F90)" "!\$ save :: $name"
}

test_a_macro_may_have_the_name_of_a_type_or_an_intrinsic() {
  expect_patch_builds app.F90 -O1 <<'F'
#define real REAL*8
#define loc(i, j) ((i) + 100 * (j))
real, pointer :: a(:), b(:)
real least
integer i, place
allocate(a(9000), b(9000), source=1d0)
if (command_argument_count() > 0) b => a(9000:1:-1)
do i = 1, 9000
  a(i) = sqrt(b(i) + i)
end do
least = 9
do i = 1, 9000
  if (a(i) < least) then
    least = a(i)
    place = i
  end if
end do
do i = 1, 9000
  a(i) = sqrt(a(i))
end do
print *, least, place, a(loc(1, 80))
end
F
  expect_match 'app.F90:8: declined.*overlap' summary
  expect_match 'app.F90:12: declined' summary
  expect_match 'app.F90:18: proved' summary
}

test_a_function_of_c_may_have_another_name() {
  expect_declined app.f90 'rounding mode.*fesetround' <<'F'
interface
  integer function set_rounding(mode) bind(c, name='fesetround')
    integer, value :: mode
  end function
end interface
real(8), save :: a(90000)
k = set_rounding(0)
do i = 1, 90000
  a(i) = 1d0 / i
end do
end
F
}

test_no_two_threads_share_the_saved_variables_of_a_block() {
  expect_patch_builds app.f90 -O1 -fno-automatic <<'F'
module waves
contains
  subroutine sines(a, n)
    real(8) a(n)
    do concurrent (i = 1:n, a(i) > 0)
      a(i) = sin(a(i) + i)
    end do
  end subroutine
end
use waves
real(8), save :: a(90, 200) = 1
call sines(a, 18000)
call columns(command_argument_count())
print *, a(1, 200), a(7, 7)
contains
recursive subroutine columns(more)
  integer j
  do j = 1, 200
    if (more > 0) call sines(a(1, j), 90)
    a(1, j) = sum(sin(a(:, j)))
  end do
end subroutine
end
F
  expect_match 'app.f90:18: proved' summary
  expect_no_match tbda_mask app.f90
}

test_the_test_of_a_stop_has_its_effect_once() {
  expect_patch_builds app.f90 <<'F'
real(8), save :: a(9000)
do i = 1, 9000
  k = i
  if (next(k) > 9000) stop
  a(i) = sqrt(1d0 * k)
end do
print *, a(7)
stop
end
function next(k)
  next = k
  k = k + 1
end
F
  expect_no_match critical app.f90
}

test_the_comment_warns_of_the_note_of_a_stop() {
  expect_patch_builds app.f90 <<'F'
real(8), save :: a(9000)
integer, save :: k(9000)
do i = 1, 9000
  a(i) = exp(-0.1d0 * i)
end do
do i = 1, 9000
  k(i) = i * i
end do
print *, a(7), k(7)
stop
end
F
  expect_match 'app.f90:6: proved' summary
  expect_equal "$(grep -n 'stop may note fewer' app.f90 | cut -d: -f1)" 3
}

test_a_remapped_pointer_may_run_across_columns() {
  expect_patch_builds app.f90 <<'F'
module grid
use iso_c_binding
real(8), allocatable, target :: g(:, :)
type pair
  real(8) :: v(16)
end type
contains
subroutine run(n, k)
  do j = 1, n
    call flat(g(:, j:j + 1), k)
  end do
  do j = 1, n
    call cast(g(1, j), k)
  end do
  do j = 1, n
    call members(j, k)
  end do
  do j = 1, n
    block
      real(8), pointer :: p(:)
      p(1:16) => g(:, j:j + 1)
      p(1 + k) = p(1) + 1
    end block
  end do
  do j = 1, n
    call step(g(:, j), mod(k, 8))
  end do
end subroutine
subroutine flat(a, k)
  real(8), target, contiguous :: a(:, :)
  real(8), pointer :: p(:)
  p(1:16) => a
  call step(p, k)
end subroutine
subroutine cast(a, k)
  real(8), target :: a
  real(8), pointer :: p(:)
  call c_f_pointer(c_loc(a), p, [16])
  p(1 + k) = p(1) + 1
end subroutine
subroutine members(j, k)
  type(pair), pointer :: w
  call c_f_pointer(c_loc(g(1, j)), w)
  w%v(1 + k) = w%v(1) + 1
end subroutine
subroutine step(x, k)
  real(8) :: x(:)
  x(1 + k) = x(1) + 1
end subroutine
end module
use grid
allocate(g(8, 3001), source=1d0)
call run(3000, 8 * command_argument_count())
print *, g(1, 3001)
end
F
  for line in 9 12 15 18; do expect_match "app.f90:$line: declined.*a shape of its own" summary; done
  expect_match 'app.f90:25: proved' summary
}

test_procedures_may_spell_one_subscript_in_different_ways() {
  expect_patch_builds app.f90 <<'F'
module grid
real(8), allocatable, target :: g(:, :)
real(8), pointer :: q(:, :)
real(8), pointer, contiguous :: c(:, :)
contains
subroutine run(n, k, x)
  real(8), contiguous :: x(:, :)
  do i = 3, n
    call put(g, i, at(g(:, 2), i - k))
  end do
  do i = 3, n
    c(i, 2) = pointed_at(c, i - k) + 1
  end do
  do i = 3, n
    g(i, 2) = pointed_at(g, i - k) + 1
  end do
  do i = 3, n
    call step(q(i - 1:i, 2), k)
  end do
  do i = 3, n
    q(i, 1) = pointed_at(q, i - k) + q(i, 2)
  end do
  do i = 1, n
    call add(x(i, 1), x(i, 2))
  end do
  do j = 1, 2000
    call fill(j)
  end do
end subroutine
subroutine put(x, i, v)
  real(8) :: x(:, :), v
  x(i, 2) = v + 1
end subroutine
real(8) function at(x, i)
  real(8) :: x(:)
  at = x(i)
end function
real(8) function pointed_at(x, i)
  real(8), pointer, intent(in) :: x(:, :)
  pointed_at = x(i, 2)
end function
subroutine step(x, k)
  real(8), pointer, intent(in) :: x(:)
  x(2) = x(2 - k) + 1
end subroutine
subroutine add(a, b)
  real(8) :: a, b
  a = a + b
end subroutine
subroutine fill(j)
  real(8), pointer :: column(:)
  column => g(:, j)
  do i = 1, 3
    column(i) = j
  end do
end subroutine
end module
use grid
real(8), save :: x(3000, 2) = 1
allocate(g(3000, 2000), q(3000, 2), c(3000, 2))
g(2:3000, 2) = 1
q = 1
c = 1
call run(3000, command_argument_count(), x)
print *, g(3000, 2), q(3000, :), c(3000, 2), x(7, 1)
end
F
  for line in 8 11; do expect_match "app.f90:$line: guarded" summary; done
  for line in 14 17; do expect_match "app.f90:$line: (guarded|declined)" summary; done
  for line in 20 23 26; do expect_match "app.f90:$line: proved" summary; done
}

test_a_callee_may_have_the_strides_of_its_host() {
  for shape in 'l, n' ':, :'; do
    expect_patch_builds app.f90 <<F
module grid
contains
subroutine host(a, l, n, k)
  real(8) :: a($shape)
  call sweep()
contains
  subroutine sweep()
    integer :: j
    do j = 3, n
      call put(a(:, j), at(j + k))
    end do
    do j = 1, n
      a(1, j) = at((j))
    end do
  end subroutine
  real(8) function at(j)
    at = a(2, j)
  end function
end subroutine
subroutine put(x, v)
  real(8) :: x(:), v
  x(2) = v + 1
end subroutine
end module
use grid
real(8), save :: a(4, 9000) = 0
call host(a, 4, 9000, -command_argument_count())
print *, a(1, 9000)
end
F
    expect_match 'app.f90:9: declined.*no iteration touches' summary
    expect_match 'app.f90:12: proved' summary
  done
}

test_no_line_goes_into_a_branch_that_the_preprocessor_drops() {
  expect_patch_builds app.F -O1 <<'F'
      subroutine smooth(x, s)
      common /work/ w(10)
#ifdef EXTRA
     & , z
#endif
      w = x
      s = sqrt(w(3)) + sqrt(w(4) + 1)
      end
      subroutine continued(k)
      real*8 u(4000000)
#ifdef EXTRA
     & , y
#endif
      real*8 v(4000000)
# ifdef EXTRA
      save v
# endif
      u(k) = k
      v(k) = k
      print *, u(k), v(k)
      end
      subroutine root(x)
      if (x .lt. 0) then
        stop 'negative'
#ifdef EXTRA
     &    // ' operand'
#endif
      end if
      x = sqrt(x)
      end
      real, save :: a(20000)
      do i = 1, 20000
        call smooth(real(i), a(i))
      end do
      do i = 1, 20000
        call root(a(i))
      end do
      call continued(int(a(9)))
      print *, sum(a)
      end
F
  expect_match 'app.F:32: proved' summary
  expect_match 'app.F:35: declined.*no line can keep' summary
  gfortran -fopenmp -E app.F >compiled
  expect_equal "$(grep -c 'threadprivate(/work/)\|SAVE [uv]' compiled)" 3
}

test_a_comment_may_look_like_a_statement_with_a_label() {
  expect_declined app.f 'take the comment at app.f:3 for code' <<'F'
      real*8, save :: a(9000)
c$1234567890
c$1   the first argument
      do i = 1, 9000
        a(i) = sqrt(1d0 * i)
      end do
      end
F
}

test_a_module_or_a_type_may_have_the_name_of_an_intrinsic() {
  expect_patch_builds app.f90 -O1 <<'F'
module merge
contains
  subroutine roots(a, verbose)
    real(8) a(9000)
    logical verbose
    do i = 1, 9000
      if (verbose) print *, 1
      a(i) = sqrt(a(i) + i)
    end do
  end subroutine
end
use merge, only: roots
type max
  integer z
end type
real(8), save :: a(9000)
call roots(a, .false.)
k = 0
do i = 1, 9000
  if (int(a(i)) > k) k = int(a(i))
end do
print *, k
end
F
  expect_match 'app.f90:6: declined' summary
  expect_match 'app.f90:19: declined.*max' summary
}

test_a_stand_in_brings_no_temporary_onto_the_stack() {
  expect_patch_builds app.f90 -O1 <<'F'
real(8), save :: w(40000), a(40)
real(8), pointer :: p(:)
integer i
allocate(p(40000), source=1d0)
do i = 1, 40
  w(:40000) = p(:40000) + i
  a(i) = w(i) + w(40000)
end do
do i = 1, 40
  w(:40000) = i
  a(i) = a(i) + sum(w * p)
end do
print *, sum(a)
end
F
  expect_match 'app.f90:5: declined' summary
  expect_match 'app.f90:9: (proved|guarded)' summary
  gfortran -O1 -fopenmp -Werror=array-temporaries -S app.f90
}

test_a_variable_may_hold_a_negative_step() {
  MACHINE=(--fork-cost 1 --sync-cost 1)
  expect_patch_builds app.f90 <<'F'
real(8), save :: a(9000)
n = 9000 - 9000 * command_argument_count()
down = 5
inc = -1
do i = n, 1, inc
  down = sqrt(1.0 * i)
  a(i) = down
end do
print *, down, i
do i = n - 4, 1, inc
  a(i) = a(i + 4) + wave(i)
end do
print *, a(1)
end
function wave(i)
  wave = i
  do k = 1, 50
    wave = sqrt(wave + k)
  end do
end
F
  expect_match 'app.f90:5: guarded' summary
  expect_match 'depend\(sink: i\+4\)' app.f90
}

test_a_construct_around_the_loop_may_hide_a_name_of_its_test() {
  expect_patch_builds app.f90 <<'F'
common /sizes/ k
real(8), save :: a(20000)
k = 2 - command_argument_count()
call by_constant(a, k)
call by_association(a)
call by_variable(a, 2 - k)
call by_nothing(a, 2 - k)
print *, sum(a)
end
subroutine by_constant(a, k)
  real(8) a(k, *)
  block
    integer, parameter :: k = 2
    do i = 1, 9000
      call pair(a(1, i), i)
    end do
  end block
end
subroutine by_association(a)
  common /sizes/ k
  real(8) a(k, *)
  associate (k => 2)
    do i = 1, 9000
      call pair(a(1, i), i + k)
    end do
  end associate
end
subroutine by_variable(a, shift)
  real(8) a(*)
  integer shift
  k = shift
  block
    integer k
    k = 0
    do i = 1, 9000
      call step(i + k)
    end do
  end block
contains
  subroutine step(i)
    a(i + k) = sqrt(a(i) + i)
  end subroutine
end
subroutine by_nothing(a, shift)
  real(8) a(*)
  integer shift
  k = shift
  associate (k => 0)
  end associate
  block
    real(8) work(k)
    do i = 1, 9000
      call step(i)
    end do
  end block
contains
  subroutine step(i)
    a(i + k) = sqrt(a(i) + i)
  end subroutine
end
subroutine pair(x, i)
  real(8) x(2)
  x(1) = sqrt(x(1) + i)
  x(2) = sqrt(x(2) + x(1))
end
F
  expect_match 'app.f90:52: guarded.*[( ]k [<>=]' summary
  expect_no_match 'app.f90:(14|23|35): .*[( ]k [<>=]' summary
}

test_a_comment_of_c_may_hide_a_save_or_a_place_for_one() {
  for declaration in $'real w(20000)\n/* once:\nsave w\n*/' $'real w(20000) /* large,\nand not saved */'; do
    echo "$declaration" | with_scratch_array app.F90
    expect_match 'app.F90:.*(proved|guarded)' summary
  done
}

test_an_included_file_may_continue_a_declaration() {
  echo '     &, other(2)' >more.h
  expect_patch_builds app.F <<'F'
      call fill
      end
      subroutine fill
      real w(20000)
#include "more.h"
      do i = 1, 20000
        w(i) = sqrt(real(i))
      end do
      other = w(7)
      print *, other
      end
F
}

test_an_array_of_one_element_may_run_through_its_common_block() {
  expect_declined app.f90 'y and w do not overlap' -w <<'F'
common /work/ x(9000), y(9000)
integer shift
shift = 8999 * command_argument_count()
do i = 1, 9000
  call step(i + shift)
  y(i) = sqrt(y(i))
end do
print *, x(7), y(7)
end
subroutine step(k)
  common /work/ w(1)
  w(k) = sqrt(w(k) + k)
end
F
}

test_a_critical_construct_gets_no_directive() {
  expect_declined app.f90 'no CRITICAL construct' -fcoarray=single <<'F'
real(8), save :: x(9000)
do i = 1, 9000
  critical
    x(i) = sqrt(1d0 * i)
  end critical
end do
print *, x(7)
end
F
}

# with_large_scratch TERM: the loop of a program that fills `big`, and then sums the term.
with_large_scratch() {
  cat <<F
do i = 1, 20
  do k = 1, 90000
    big(k) = i + k
  end do
  x(i) = 0
  do k = 1, 90000
    x(i) = x(i) / 2 + $1
  end do
end do
print *, x
F
}

test_a_statement_function_of_a_host_or_an_included_file_sees_no_stand_in() {
  local declarations=$'real x(20), big(90000)\ninteger i, k\nparameter n = 5' function='f(y) = y + big(7)'
  echo "$function" >function.inc
  expect_patch_builds app.f90 -std=legacy <<F
$declarations
include 'function.inc'
$(with_large_scratch 'f(big(90001 - k))')
end
F
  expect_patch_builds app.f90 -std=legacy <<F
$declarations
$function
call inner
contains
subroutine inner
$(with_large_scratch 'f(big(90001 - k))')
end subroutine
end
F
  expect_patch_builds app.f90 -std=legacy <<F
$declarations
$function
$(with_large_scratch 'big(90001 - k)')
end
F
  expect_match 'the copies of big are on the heap' app.f90
}

test_a_statement_function_may_read_a_hidden_variable() {
  expect_patch_builds app.f90 <<'F'
real(8) x(9001)
x = 1
call in_host(x)
call in_block(x, command_argument_count())
call in_sight(x, command_argument_count())
print *, sum(x)
end
subroutine in_host(x)
  real(8) x(9001)
  next(j) = j + k
  k = command_argument_count()
  call inner(x, 0)
contains
  subroutine inner(x, k)
    real(8) x(9001)
    do i = 1, 9000
      x(next(i)) = sqrt(x(i) + i) + k
    end do
  end subroutine
end
subroutine in_block(x, k)
  real(8) x(9001)
  next(j) = j + k
  block
    integer, parameter :: k = 0
    do i = 1, 9000
      x(next(i)) = sqrt(x(i) + i) + k
    end do
  end block
end
subroutine in_sight(x, k)
  real(8) x(9001)
  next(j) = j + k
  do i = 1, 9000
    x(next(i)) = sqrt(x(i) + i)
  end do
end
F
  expect_match 'app.f90:34: guarded.*[( ]k [<>=]' summary
  expect_no_match 'app.f90:(16|26): .*[( ]k [<>=]' summary
}

test_the_bounds_of_a_result_may_read_a_hidden_variable() {
  expect_patch_builds app.f90 <<'F'
module results
  integer :: k
contains
  function row(y)
    real(8) row(k), y
    row = sqrt(y)
  end function
end module
use results
real(8) x(9002)
x = 1
k = 1 + command_argument_count()
call hidden(x)
do i = 1, 9000
  x(i + size(row(1d0)) - 1) = sqrt(x(i) + i)
  x(i) = x(i) + k
end do
print *, sum(x)
end
subroutine hidden(x)
  use results, only: row
  parameter (k = 1)
  real(8) x(9002)
  do i = 1, 9000
    x(i + size(row(1d0)) - k) = sqrt(x(i) + i)
  end do
end
F
  expect_match 'app.f90:14: guarded.*[( ]k [<>=]' summary
  expect_no_match 'app.f90:24: .*[( ]k [<>=]' summary
}

# with_argument ARRAY: a loop passes it to a callee, and never asks for a sum.
with_argument() {
  module_in tables.f90 <<'F'
module tables
  real(8), protected :: guarded(40000)
  real(8), parameter :: fixed(8) = 1
end module
subroutine add(is_wanted, sums, x)
  logical is_wanted
  real(8) sums(8), x
  if (is_wanted) sums = sums + x
  do k = 1, 20
    x = sqrt(x + k)
  end do
end
F
  expect_patch_builds app.f90 tables.f90 <<F
use tables
call inner(fixed)
contains
subroutine inner(given)
  real(8), intent(in) :: given(8)
  real(8), save :: x(9000), free(40000)
  logical, save :: is_wanted(9000)
  integer i
  do i = 1, 9000
    call add(is_wanted(i), $1, x(i))
  end do
  print *, sum(x)
end subroutine
end
F
}

test_a_callee_may_be_given_a_constant_that_it_writes_only_on_request() {
  for argument in fixed guarded given; do
    with_argument "$argument"
    expect_no_match 'tbda_copy|reduction\(\+:fixed' app.f90
  done
  with_argument free
  expect_match 'the copies of free are on the heap' app.f90
}

test_no_stand_in_hides_a_coarray() {
  expect_patch_builds app.f90 -fcoarray=single <<F
type holder
  real, allocatable :: big(:)[:]
end type
type(holder), save :: whole
allocate(whole%big(90000)[*])
call inner(whole)
contains
subroutine inner(it)
type(holder) it
real x(20)
integer i, k
$(with_large_scratch 'big(90001 - k)[1]' | sed 's/big/it%big/')
end subroutine
end
F
}

test_an_event_gets_no_reduction() {
  expect_declined app.f90 'posted is a coarray' -fcoarray=single <<'F'
use iso_fortran_env
type(event_type), save :: posted[*]
real(8), save :: x(9000)
do i = 1, 9000
  x(i) = sqrt(1d0 * i)
  if (x(i) > 30) event post (posted)
end do
print *, x(7)
end
F
}

test_an_array_with_a_length_parameter_is_not_allocatable() {
  expect_patch_builds app.f90 <<F
type holder(n)
  integer, len :: n
  real big(n)
end type
type(holder(90000)) whole
call inner(whole)
contains
subroutine inner(it)
type(holder(*)) it
real x(20)
integer i, k
$(with_large_scratch 'big(90001 - k)' | sed 's/big/it%big/')
end subroutine
end
F
}

test_a_cray_pointer_gets_no_reduction() {
  expect_patch_builds app.f90 -fcray-pointer <<'F'
real(8), save :: x(9000), table(9001)
real(8) element
pointer (at, element)
integer(8) steps
table(8101) = 3
at = loc(table)
steps = 0
do i = 1, 9000
  x(i) = sqrt(1d0 * i)
  if (x(i) > 30) at = at + 8
end do
print *, element
do i = 1, 9000
  x(i) = sqrt(x(i) + i)
  if (x(i) > 30) steps = steps + 8
end do
print *, steps
end
F
  expect_match 'reduction\(\+:steps\)' summary
}

test_a_save_may_follow_what_looks_like_the_end_of_the_declarations() {
  for lines in 'integer :: block' 'type :: block\ninteger n\nend type' \
    'structure /s/\nunion\nmap\ninteger n\nend map\nend union\nend structure'; do
    printf '%b\n' 'real w(20000)' "$lines" 'save w' | with_scratch_array app.f90 -fdec-structure
    expect_match 'threadprivate\(w\)' app.f90
  done
}

test_a_save_of_an_earlier_patch_keeps_an_array_shared() {
  printf '%s\n' 'real w(20000)' '! tbda: without SAVE, -fopenmp moves this onto the stack' \
    '!$ save :: w' | with_scratch_array app.f90
  expect_match 'declined.*can make w private' summary
}

# with_huge_local DECLARATION REST: writes a program whose `w` needs a SAVE under -fopenmp.
with_huge_local() {
  cat <<F
subroutine show(k)
  $1
  w(:9) = k
  print *, w(k), sum(w(:9))
$(printf '%b' "${2-}")
end
real(8), save :: a(90000)
do i = 1, 90000
  a(i) = sqrt(1d0 * i)
end do
call show(int(a(9)))
end
F
}

test_a_save_on_the_same_line_saves_nothing_else() {
  with_huge_local 'integer, save :: calls; real(8) :: w(4000000)' |
    expect_declined app.f90 'would move w of show'
}

test_a_save_in_a_contained_procedure_saves_nothing_of_its_host() {
  with_huge_local 'real(8) :: w(4000000)' \
    'contains\nsubroutine inner\ntype t\ninteger n\nend type\nsave\nend subroutine' |
    expect_patch_builds app.f90
  expect_match '^ *!\$ save :: w' app.f90
}

test_an_unused_equivalence_takes_room_without_optimisation() {
  with_huge_local 'real(8) w(9), u(4000000), v(3); equivalence (u, v)' >source
  expect_declined app.f90 'would move an EQUIVALENCE' -O0 <source
  expect_patch_builds app.f90 -O2 <source
  expect_match 'proved' summary
}

test_lines_for_debugging_may_be_code() {
  cat >source <<'F'
      subroutine smooth(x, s)
      real w(20000)
D     save w
      do k = 1, 20000
        w(k) = x + k
      end do
      s = w(7) + w(19000)
      end
      real a(400), b(400, 3), c(3)
      do i = 1, 400
        call smooth(real(i), a(i))
      end do
      c = 0
      do j = 1, 3
D       c(j) = j
        do i = 1, 400
          b(i, j) = 0
          do k = 1, 9000
            b(i, j) = b(i, j) / 2 + k
          end do
        end do
      end do
      print *, sum(a), sum(b), c
      end
F
  expect_patch_builds app.f -fd-lines-as-code <source
  expect_no_match 'must not be saved|collapse' app.f
  expect_patch_builds app.f -fd-lines-as-comments <source
  expect_match 'w must not be saved' app.f
  expect_match 'collapse\(2\)' app.f
}

# with_sum_in_component STATEMENT OPTIONS...: the statement follows an update of `mesh%force`.
with_sum_in_component() {
  expect_patch_builds app.f90 "${@:2}" <<F
type grid
  real, allocatable :: force(:)
end type
type(grid) whole
allocate(whole%force(10))
whole%force = 0
call add(whole, 9000)
print *, whole%force
contains
subroutine add(mesh, n)
  type(grid) mesh
  integer i, j, k, n
  do i = 1, n
    do k = 1, 200
      j = mod(k * i, 10) + 1
      mesh%force(j) = mesh%force(j) + 1
      $1
    end do
  end do
end subroutine
end
F
}

test_a_dot_may_select_a_component() {
  with_sum_in_component 'mesh%force(11 - j) = mesh%force(11 - j) + 2'
  expect_match 'reduction\(\+:mesh_force\)' summary
  with_sum_in_component 'mesh.force(11 - j) = mesh.force(11 - j) + 2' -fdec
  expect_no_match mesh_force summary
}

test_two_options_may_change_a_kind_twice() {
  with_sum_in_component '' -freal-4-real-8
  expect_match 'reduction\(\+:mesh_force\)' summary
  with_sum_in_component '' -freal-4-real-8 -freal-8-real-16
  with_sum_in_component '' -fdefault-real-8 -freal-8-real-4
}

test_a_pointer_may_write_what_copyin_has_read() {
  expect_patch_builds app.f90 -O2 <<'F'
module storage
  type row
    sequence
    real(8) at(9000)
  end type
  type(row), target :: a
  real(8) t(8)
  common /work/ a, t
contains
  subroutine fill(i)
    do k = 1, 8
      t(k) = i + k
    end do
  end subroutine
  subroutine run(p, y, n)
    type(row), target :: p
    real(8) y(9000), s
    integer i, k
    do i = 1, n
      call fill(i)
      s = 0
      do k = 1, 200
        s = s + t(mod(k, 8) + 1)
      end do
      p%at(i) = s + a%at(i)
      y(i) = a%at(i)
    end do
  end subroutine
end module
use storage
type(row), pointer :: p
real(8), save :: y(9000)
allocate(p)
if (command_argument_count() > 0) p => a
p%at = 1
a%at = 1
call run(p, y, 9000)
print *, sum(y)
end
F
  expect_match 'copyin' app.f90
}

test_simd_leaves_a_stepped_variable_alone_if_it_has_no_iteration() {
  expect_patch_builds app.f90 -O2 <<'F'
subroutine advance(a, n)
  integer a(-7:90000)
  integer, target :: k
  k = 7
  do i = 1, n, 2
    k = k + 2
    a(i) = iand(a(i - 8) + k, 1023)
  end do
  print *, k + a(9)
end
integer :: a(-7:90000) = 1
call advance(a, merge(0, 90000, command_argument_count() > 0))
end
F
  expect_match 'guarded.*simd safelen\(4\) linear\(k:2\)' summary
}

test_ordered_waits_for_no_value_beyond_the_kind_of_its_counter() {
  local MACHINE=(--fork-cost 1 --sync-cost 1)
  expect_patch_builds app.f90 <<'F'
integer(1) i, low, high
real :: a(-140:140) = 1
low = merge(-127, 1, command_argument_count() > 0)
high = merge(-120, 100, command_argument_count() > 0)
do i = low, high
  t = a(i - 5)
  do k = 1, 300
    t = sqrt(t + k)
  end do
  a(i) = t
end do
low = merge(119, 1, command_argument_count() > 0)
high = merge(126, 100, command_argument_count() > 0)
do i = high, low, -1
  t = a(i + 5)
  do k = 1, 300
    t = sqrt(t + k)
  end do
  a(i) = t
end do
print *, sum(a)
end
F
  for line in 5 14; do expect_match "app.f90:$line: guarded.*ordered\(1\)" summary; done
}

test_an_abstract_interface_has_intents_of_its_own() {
  expect_patch_builds app.f90 <<'F'
subroutine count_large(a, found)
  abstract interface
    subroutine callback(found)
      integer, intent(inout) :: found
    end
  end interface
  real a(90000)
  integer found
  do i = 1, 90000
    a(i) = sqrt(a(i))
    if (a(i) > 5) found = found + 1
  end do
end
real :: a(90000) = 2
a(5) = 100
k = 0
call count_large(a, k)
if (command_argument_count() > 0) call count_large(a, 0)
print *, k
end
F
}

test_a_macro_that_is_named_like_a_statement_may_hide_a_jump() {
  expect_patch_builds app.F90 <<'F'
#define DO_CHECK(x) if (debug .and. x < 0) LEAVE
#define LEAVE exit
#define DO_ROOT(x) x = sqrt(x)
logical, parameter :: debug = .false.
real :: a(90000) = 2
do i = 1, 90000
  a(i) = sqrt(a(i))
  DO_CHECK(a(i))
end do
do i = 1, 90000
  DO_ROOT(a(i))
end do
print *, a(7)
end
F
  expect_match 'app.F90:6: declined.*a macro in it may hide a jump' summary
  expect_match 'app.F90:10: proved' summary
}

test_a_hollerith_constant_hides_no_statement_function() {
  for statement in 'data iequal/1h=/' '10 format(6h 1) x=f5.1)'; do
    expect_patch_builds app.f90 -std=legacy <<F
real x(20), big(90000)
integer i, k
$statement
f(y) = y + big(7)
$(with_large_scratch 'f(big(90001 - k))')
end
F
  done
}

test_only_its_own_external_makes_a_function_known_in_a_block() {
  printf '%s\n' 'function weight(i)' 'weight = mod(i, 7)' 'end' >weight.f90
  for declaration in 'real external_field, weight' \
    $'interface\nsubroutine other(weight)\nexternal weight\nend\nend interface\nreal weight' \
    'real, external :: weight'; do
    expect_patch_builds app.f90 weight.f90 <<F
real x(20), big(90000)
integer i, k
$declaration
$(with_large_scratch 'big(90001 - k) * weight(k)')
end
F
  done
  expect_match 'the copies of big are on the heap' app.f90
}

test_a_construct_may_have_the_name_of_an_intrinsic() {
  expect_patch_builds app.f90 <<'F'
subroutine smooth(a, w, n)
  real(8) a(400), w(n)
  size: do i = 1, 400
    do k = 1, n
      w(k) = i + k
    end do
    a(i) = sum(w)
  end do size
end
real(8) a(400), w(200)
call smooth(a, w, 200)
print *, sum(a)
end
F
}

test_a_construct_may_be_named_like_a_keyword() {
  expect_patch_builds app.f90 <<'F'
real :: a(90000) = 2
interfaces: do i = 1, 90000
  exit_early: if (a(i) > 1) then
    a(i) = sqrt(a(i))
  end if exit_early
end do interfaces
print *, a(7)
end
F
  expect_match 'app.f90:2: proved' summary
}
