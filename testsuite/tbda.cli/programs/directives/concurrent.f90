! `do concurrent`, which gfortran takes no directive on.
! inputs: 0 | 1 | 7
module kernels
contains
  pure integer function twice(k)
    integer, intent(in) :: k
    twice = 2 * k
  end function

  subroutine plain(a, n, i)
    integer, intent(in) :: n, i
    integer :: a(n), t
    integer(8) :: wide
    ! expect: proved
    do concurrent (i = 1:n)
      a(i) = a(i) + i
    end do
    ! expect: (proved|guarded) .*private\(t\)
    sweep: do concurrent (wide = n:1:-2)
      t = a(wide)
      if (mod(t, 3) == 0) cycle sweep
      a(wide) = t + 1
    end do sweep
    ! expect: proved
    do concurrent (i = 1:n)
      a(i) = a(i) + twice(i)
    end do
    if (n > 0) a(1) = a(1) + i
  end subroutine

  subroutine nests(b, n, step)
    integer :: n, step, b(:, :), i, j
    do concurrent (i = 1:size(b, 1), &
                   ! expect: proved
                   j = 1:n)
      b(i, j) = b(i, j) + i * j
    end do
    ! The mask is of the values from before the first iteration.
    ! expect: proved
    do concurrent (i = 1:size(b, 1), j = 2:n, mod(b(i, j - 1), 2) == 0)
      b(i, j) = b(i, j) + 1
    end do
    ! expect: declined .*step
    do concurrent (j = 1:n:step)
      b(:, j) = b(:, j) + 1
    end do
  end subroutine

  subroutine few_rows(b, n)
    integer :: n, b(n, 3), i, j
    ! expect: proved .*collapse\(2\)
    do j = 1, 3
      do i = 1, n
        b(i, j) = b(i, j) + int(sqrt(dble(i)) + sqrt(dble(i + j)))
      end do
    end do
  end subroutine
end module

program main
  use kernels
  integer :: n, k
  integer(8) :: total
  integer, allocatable :: a(:), b(:, :)
  character(9) :: word
  n = 900
  call get_command_argument(1, word)
  if (word /= '') read (word, *) n
  allocate (a(n), b(4, n))
  a = 1
  b = 2
  call plain(a, n, 77)
  call nests(b, n, 2)
  call few_rows(b, n)
  total = 0
  do k = 1, n
    total = mod(3 * total + a(k) + b(1, k) + 2 * b(4, k), 1000003_8)
  end do
  print *, total
end
