! What a test must not name, and what a proof must not trust. inputs: overlap
module grids
  implicit none
  type grid
    private
    integer :: width = 20, stride = 20
  end type
contains
  subroutine fill_row(g, a, j)
    type(grid), intent(in) :: g
    real(8) :: a(*)
    integer :: i, j
    do i = 1, g%width
      a(i + (j - 1)*g%stride) = i + j
    end do
  end subroutine
end module

module kernels
  implicit none
  integer, parameter :: n = 20000
  type vector
    real(8) :: v(n) = 0
  end type
  type handle
    type(vector), pointer :: p
  end type
contains
  subroutine gather(y, x, column)
    real(8), target :: y(*), x(*)
    integer :: column(n), i
    ! expect: declined.*do not overlap
    do i = 1, n
      y(i) = x(column(i)) + 1
    end do
  end subroutine

  subroutine shift(x, y, low)
    real(8), pointer :: x(:), y(:)
    integer(8) :: low, i
    ! expect: guarded
    do i = 1, n
      y(low + i) = x(i) + 1
    end do
  end subroutine

  subroutine scale(count, x)
    integer :: count
    real(8) :: x(*)
    x(1:count) = 2*x(1:count)
  end subroutine
end module

program main
  use grids
  use kernels
  implicit none
  type(grid) :: g
  type(handle) :: u, w, z
  integer, allocatable :: stored(:)
  real(8), allocatable, target :: line(:)
  real(8), pointer :: x(:), y(:)
  real(8) :: a(20, 500), t(20)
  integer :: column(n), i, j
  integer(8) :: low
  logical :: overlap
  overlap = command_argument_count() > 0
  do j = 1, 500
    call fill_row(g, a, j)
  end do
  ! expect: proved.*private.*t
  do j = 1, 500
    do i = 1, 20
      t(i) = i + j
      call scale(20 - i, a(i + 1, j))
    end do
    do i = 1, 20
      a(i, j) = a(i, j) + t(21 - i)
    end do
  end do

  allocate (u%p, w%p, line(2*n))
  column = [(max(i - 1, 1), i=1, n)]
  call gather(u%p%v, w%p%v, column)
  if (overlap) then
    stored = transfer(u, column)
    z = transfer(stored, z)
    call gather(u%p%v, z%p%v, column)
  end if

  line = 1
  low = merge(3000000000_8, 0_8, overlap)
  x => line(1:n)
  y(low + 1:) => line(merge(2, n + 1, overlap):)
  call shift(x, y, low)
  print *, a(7, 400), a(20, 1), u%p%v(n), line(n), line(2*n)
end program
