module kernels
  implicit none
  integer, volatile, bind(c) :: tbda_rescheduled_runs = 0
contains
  pure real(8) function root(square)
    real(8), intent(in) :: square
    root = square + 1
    do while (abs(root * root - square) > 1d-9)
      root = (root + square / root) / 2
    end do
  end function

  subroutine roots(to, from, at)
    real(8) :: to(:), from(:)
    integer :: at(:), i
    do i = 1, size(to)  ! expect: on threads
      to(i) = root(from(at(i))) + root(from(i))
    end do
  end subroutine

  subroutine count_keys(counts, at, n)
    integer :: counts(*), at(*), n, i
    do i = 1, n  ! expect: on threads.*addresses inspected
      counts(at(i)) = counts(at(i)) + i
    end do
  end subroutine

  subroutine show(name)
    character(*) :: name
    write (0, '(3a)') name, ': ', trim(merge('threads', 'serial ', tbda_rescheduled_runs > 0))
    tbda_rescheduled_runs = 0
  end subroutine
end module

program main
  use kernels
  implicit none
  real(8), volatile :: from(200), to(100)
  integer, volatile :: at(100), counts(100)
  integer :: i
  from = [(i, i = 1, 200)]
  at = [(mod(7 * i, 10) + 1, i = 1, 100)]
  counts = 0
  call show('start')
  call roots(to, from(::2), at)
  call roots(to(:50), from, at)
  call show('roots')
  call count_keys(counts, at, 100)
  call show('repeated keys')
  print '(z16)', to
  print *, counts
end program
