! What gfortran does to a loop once OpenMP is on, and arguments that a clause would spoil.
! inputs: other
module work
  integer :: loc(3000) = 1
  type box
    integer :: item
  end type
contains
  subroutine dead_counter(a, k)
    integer :: a(3000), i
    integer, value :: k
    logical, parameter :: debug = .false.
    ! expect: declined .*make k private
    do i = 1, 3000
      a(i) = a(i) + k
      if (debug) print *, (a(k), k = 1, 3)
    end do
  end subroutine

  subroutine maybe_literal(a, wanted, seen)
    integer :: a(3000), seen, i
    logical :: wanted
    ! expect: declined .*may be a constant
    do i = 1, 3000
      a(i) = a(i) + 1
      if (wanted) seen = seen + 1
    end do
  end subroutine

  subroutine always_updated(a, n, total)
    integer :: n, a(n), total, i
    ! expect: guarded.* reduction\(\+:total\), where n > 0
    do i = 1, n
      total = total + a(i)
    end do
  end subroutine

  subroutine histogram(bins, keys)
    integer, intent(inout) :: bins(:)
    integer :: keys(3000), i
    ! expect: guarded.* reduction\(\+:bins\).*sizeof\(bins\)
    do i = 1, 3000
      bins(mod(keys(i), 4) + 1) = bins(mod(keys(i), 4) + 1) + 1
    end do
  end subroutine

  integer function weighed(a, n)
    integer :: n, a(n), i
    weighed = 0
    ! expect: guarded.* reduction\(\+:weighed\)
    do i = 1, n
      weighed = weighed + a(i)
    end do
    weighed = weighed + i
  end function

  subroutine maybe_allocated(a, n, m)
    integer :: n, m, a(n), i, j
    integer, allocatable :: row(:)
    if (m > 0) allocate (row(m))
    ! expect: guarded.*allocated\(row\)
    do i = 1, n
      do j = 1, m
        row(j) = i + j
      end do
      if (m > 0) a(i) = a(i) + row(1)
    end do
    if (m > 0) a(1) = row(m)
  end subroutine

  subroutine own_loc(to, from)
    integer, pointer :: to(:), from(:)
    ! No test could call loc, but the only call shows them apart.
    ! expect: proved
    do i = 1, 3000
      to(i) = from(i) + loc(i)
    end do
  end subroutine

  subroutine polymorphic(boxes)
    class(box) :: boxes(:)
    do i = 1, 3000
      boxes(i)%item = i
    end do
  end subroutine
end module

program main
  use work
  integer, target :: a(3000), b(3000)
  integer, pointer :: p(:), q(:)
  integer :: bins(4), seen, last, grid(108, 40)
  complex :: turned(4)
  type(box) :: boxes(3000)
  character(:), allocatable :: text
  a = 1; bins = 0; seen = 0; last = -1; grid = 0; turned = (1, 3)
  call dead_counter(a, 7)
  if (iargc() == 0) then
    call maybe_literal(a, .true., seen)
    call always_updated(a, 3000, seen)
    call histogram(bins, a)
  else
    call maybe_literal(a, .false., 0)
    call always_updated(a, 0, 0)
    call histogram(bins(4:1:-1), a)
  end if
  call maybe_allocated(a, 3000, 3 - 3 * iargc())
  p => b; q => a
  call own_loc(p, q)
  call polymorphic(boxes)
  allocate (character(3000) :: text)
  ! expect: declined .*string text
  do i = 1, 3000
    text(i:i) = 'x'
  end do
  ! expect: declined
  do i = 1, 3000
    turned(mod(i, 4) + 1)%re = turned(mod(i, 4) + 1)%re * merge(2, 1, i == 5)
  end do
  ! expect: lastprivate\(conditional:last\)
  do j = 1, 40
    if (mod(j, 7) /= 5) then
      do k = 9, 108
        last = grid(k - 8, j) + j
        grid(k, j) = last
      end do
    end if
  end do
  print *, seen, bins, weighed(b, 3000), boxes(5)%item, text(7:7), turned, last, sum(grid)
end program
