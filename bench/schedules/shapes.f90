! The kernels of kernels.h on arrays of assumed shape.
module kernels
  implicit none
contains
  subroutine multiply(a, b, c)
    real(8) :: a(:, :), b(:, :), c(:, :), total
    integer :: i, j, k
    do i = 1, size(c, 2)
      do j = 1, size(c, 1)
        total = 0
        do k = 1, size(a, 1)
          total = total + a(k, i) * b(j, k)
        end do
        c(j, i) = total
      end do
    end do
  end subroutine

  subroutine gram(a, c)
    real(8) :: a(:, :), c(:, :)
    integer :: i, j, k
    do i = 1, size(c, 2)
      do j = i, size(c, 2)
        do k = 1, size(a, 2)
          c(j, i) = c(j, i) + a(i, k) * a(j, k)
        end do
        c(i, j) = c(j, i)
      end do
    end do
  end subroutine

  subroutine eliminate(a)
    real(8) :: a(:, :)
    integer :: i, j, k, n
    n = size(a, 1)
    do k = 1, n
      do i = k + 1, n
        a(k, i) = a(k, i) / a(k, k)
        do j = k + 1, n
          a(j, i) = a(j, i) - a(k, i) * a(j, k)
        end do
      end do
    end do
  end subroutine

  subroutine smooth(a, b)
    real(8) :: a(:, :), b(:, :)
    integer :: step, n
    n = size(a, 1)
    do step = 1, n / 4
      b(2:n-1, 2:n-1) = (a(2:n-1, :n-2) + a(:n-2, 2:n-1) + a(3:n, 2:n-1) + a(2:n-1, 3:n)) / 4
      a(2:n-1, 2:n-1) = (b(2:n-1, :n-2) + b(:n-2, 2:n-1) + b(3:n, 2:n-1) + b(2:n-1, 3:n)) / 4
    end do
  end subroutine
end module

program shapes
  use kernels
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  character(16) :: argument
  integer :: n, i, j, kernel
  integer(8) :: start, finish, rate
  call get_command_argument(1, argument)
  read (argument, *) n
  allocate (a(n, n), b(n, n), c(n, n))
  do i = 0, n - 1
    do j = 0, n - 1
      a(j + 1, i + 1) = mod(i * 7 + j * 13, 31) / 31d0 + merge(n, 0, i == j)
      b(j + 1, i + 1) = mod(i * 5 + j * 3, 17) / 17d0
    end do
  end do
  do kernel = 1, 4
    call system_clock(start, rate)
    if (kernel == 1) call multiply(a, b, c)
    if (kernel == 2) call gram(b, c)
    if (kernel == 3) call eliminate(a)
    if (kernel == 4) call smooth(a, b)
    call system_clock(finish)
    print '(f0.6)', dble(finish - start) / rate
  end do
  print '(es16.8)', sum(a + c)
end program
