! Marked as in clauses.c.
module work
  implicit none
  integer, parameter :: n = 100
  real :: a(n), b(n), grid(n, n), kept(4)
  !$omp threadprivate(kept)
contains
  subroutine add_to(total, value)
    real :: total, value
    total = total + value
  end

  subroutine smooth(field, last)
    real :: field(:), row(size(field)), t
    integer :: i, j, last
    !$omp parallel do private(row)
    do j = 1, last  ! check: observed
      row = field * j
      grid(:, j) = row
    end do
    !$omp parallel do
    do j = 1, last  ! check: wrong iterations private\(row\)
      row = field * j
      grid(:, j) = row
    end do
    !$omp parallel do private(t)
    do i = 1, last  ! check: wrong no-value
      call add_to(t, field(i))
    end do
  end
end

program checks
  use work
  implicit none
  integer :: i, j
  real :: t, total, sums(4)
  real, allocatable :: scratch(:)
  total = 0
  sums = 0
  allocate(scratch(4))
  !$omp parallel do
  do i = 1, n  ! check: observed
    a(i) = i
  end do
  !$omp parallel do
  backwards: do i = n - 1, 1, -2  ! check: wrong iterations No clause
    a(i) = a(min(i + 2, n))
  end do backwards
  !$omp parallel do
  do i = 1, n  ! check: wrong iterations reduction\(\+:total\)
    call add_to(total, a(i))
  end do
  !$omp parallel do reduction(+:total, sums) private(scratch)
  do i = 1, n  ! check: observed
    scratch = a(i)
    kept = scratch
    call add_to(total, kept(2))
    sums = sums + scratch
  end do
  !$omp parallel  ! check: observed
  !$omp do collapse(2)
  do j = 1, n  ! check: wrong iterations private\(t\)
    do i = 1, n
      t = a(i) * j
      grid(i, j) = t
    end do
  end do
  !$omp do
  do i = 1, n  ! check: wrong no-barrier nowait
    b(i) = a(i)
  end do
  !$omp end do nowait
  !$omp single  ! check: observed
  total = b(n)
  !$omp end single
  !$omp end parallel
  do concurrent (i = 1:n)  ! check: observed
    b(i) = a(i)
  end do
  do concurrent (i = 2:n)  ! check: wrong iterations ordinary
    b(i) = b(i - 1)
  end do
  call smooth(a, n)
  j = 0
  !$omp parallel do linear(j:2)
  do i = 1, n  ! check: wrong wrong-step
    j = j + 1
    b(i) = j
  end do
  !$omp parallel reduction(max:total)  ! check: wrong wrong-operator \+:total
  call add_to(total, a(1))
  !$omp end parallel
  !$omp parallel  ! check: observed
  !$omp taskgroup task_reduction(+:scratch)
  !$omp task in_reduction(+:scratch)  ! check: not-checked
  scratch(1) = scratch(1) + 1
  !$omp end task
  !$omp end taskgroup
  !$omp barrier
  !$omp single  ! check: observed
  !$omp taskloop reduction(+:scratch)
  do i = 1, n  ! check: not-checked
    scratch(1) = scratch(1) + i
  end do
  !$omp end single
  !$omp end parallel
end
