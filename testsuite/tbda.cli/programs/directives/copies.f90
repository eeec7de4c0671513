! Storage that no clause can copy. inputs: none
module work
  implicit none
  type statistics
    real(8) :: most
    integer :: total
  end type
  real(8) :: x(4000), y(4000), row(24)
contains
  subroutine fill_row(i)
    integer :: i, k
    do k = 1, 24
      row(k) = x(i) + k
    end do
  end subroutine

  real(8) function smooth(i)
    integer :: i, k
    real(8), save :: window(24)
    do k = 1, 24
      window(k) = x(i)*k
    end do
    smooth = 0
    do k = 24, 1, -1
      smooth = smooth/2 + window(k)
    end do
  end function
end module

subroutine fill_column(i)
  integer :: i, k, offset
  real(8) :: column
  common /scratch/ column(24), offset
  do k = 1, 24
    column(k) = i + k + offset
  end do
end subroutine

subroutine never_uses_it()
  integer :: offset
  real(8) :: column
  common /scratch/ column(24), offset
end subroutine

program main
  use work
  implicit none
  type(statistics) :: s
  integer :: i, n, offset, seed
  real(8) :: column, total
  common /scratch/ column(24), offset
  n = merge(0, 4000, command_argument_count() > 0)
  offset = 5
  seed = 1
  do i = 1, 4000
    seed = mod(seed*13 + 7, 10007)
    x(i) = seed
  end do
  ! expect: proved.*lastprivate.tbda_last_row
  do i = 1, n
    call fill_row(i)
    y(i) = row(3) + row(24)
  end do
  ! expect: proved
  do i = 1, n
    y(i) = y(i) + smooth(i)
  end do
  ! expect: proved.*lastprivate.tbda_last_column
  do i = 1, n
    call fill_column(i)
    y(i) = y(i) + column(7)*offset
  end do
  s = statistics(-1, 3)
  ! expect: guarded
  do i = 1, n
    if (x(i) > s%most) s%most = x(i)
    s%total = s%total + int(x(i))
  end do
  total = 0
  do i = 1, 4000
    total = total*0.999d0 + y(i)
  end do
  print *, total, row(2), column(2), s
end program
