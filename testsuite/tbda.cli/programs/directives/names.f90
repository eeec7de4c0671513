! Fortran's rules on what a clause may name, and where a directive may stand.
! inputs: 0 | 1 | 2
module store
  integer :: grand_total = 0
  type cell
    integer :: weight
  end type
contains
  pure subroutine in_pure(a, n)
    integer, intent(in) :: n
    integer, intent(inout) :: a(n)
    integer :: i
    ! expect: declined .*pure
    do i = 1, n
      a(i) = a(i) + i
    end do
  end subroutine

  subroutine maybe_count(a, n, seen)
    integer :: n, a(n), i
    integer, optional :: seen
    ! expect: declined .*seen is optional
    do i = 1, n
      a(i) = a(i) + 1
      if (present(seen)) seen = seen + 1
    end do
  end subroutine

  subroutine listed(a, n)
    integer :: n, a(n), i, twice
    namelist /settings/ twice
    ! expect: declined .*NAMELIST
    do i = 1, n
      twice = 2 * i
      a(i) = a(i) + twice
    end do
  end subroutine

  subroutine hosted(a, n)
    integer :: n, a(n), i
    ! expect: declined .*callee counter names i
    do i = 1, n
      a(i) = a(i) + counter()
    end do
  contains
    integer function counter()
      counter = i
    end function
  end subroutine

  subroutine switched(a, n, adapts)
    integer :: n, a(n), i, factor
    logical :: adapts
    factor = 3
    ! expect: declined .*factor
    do i = 1, n
      if (adapts) factor = mod(a(i), 5)
      a(i) = a(i) + factor
    end do
  end subroutine
end module

program main
  use store, only: total => grand_total, cell, in_pure, maybe_count, listed, hosted, switched
  implicit none
  integer :: a(3000), n, i, seen
  type(cell) :: cells(4)
  character(8) :: argument
  n = 3000
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) n
  a = 1
  seen = 0
  cells%weight = 0
  call in_pure(a, n)
  if (n > 2) call maybe_count(a, n, seen)
  if (n <= 2) call maybe_count(a, n)
  call listed(a, n)
  call hosted(a, n)
  call switched(a, n, n > 2)
  ! expect: declined .*atomic
  do i = 1, n
    total = total + a(i)
  end do
  ! expect: proved.*do$
  do i = 1, n
    cells(mod(i, 4) + 1)%weight = cells(mod(i, 4) + 1)%weight + 1
  end do
  ! expect: guarded.* lastprivate\(i\)
  do i = 1, n
    a(i) = a(i) * 2
  end do
  print *, i, sum(a), total, seen, cells%weight
end program
