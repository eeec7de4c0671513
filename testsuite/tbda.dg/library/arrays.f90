! libgfortran's helpers touch the elements that their descriptors name.
! { dg-do run }
! { dg-options "-fno-frontend-optimize" }
subroutine double(v, n)
  integer :: n
  real(8) :: v(n)
  v = 2 * v
end subroutine
subroutine work(a, b)
  real(8) :: a(:, :), b(:, :)
  integer :: i, status
  character(len=8) :: text
  do i = 1, size(a, 1)  ! { dg-final { no carries any a } }
    call double(a(i, :), size(a, 2))
  end do
  do i = 2, size(a, 1)  ! @rows
    b(i, :) = cshift(b(i - 1, :), 1)  ! { dg-final { flow b from=here carrier=rows } }
  end do
  do i = 1, 3  ! { dg-final { carries flow random_number() } }
    call random_number(a(:, i))
  end do
  do i = 1, 3  ! { dg-final { no carries any I/O; carries output text } }
    write (text, '(i8)', iostat=status) i  ! @format
    if (status /= 0) stop 1  ! { dg-final { flow status from=format } }
  end do
  do i = 1, 3  ! { dg-final { carries flow I/O } }
    print *, b(i, :)  ! { dg-final { flow b } }
  end do
end subroutine
program main
  interface
    subroutine work(a, b)
      real(8) :: a(:, :), b(:, :)
    end subroutine
  end interface
  real(8) :: a(4, 3), b(4, 3)
  a = 1
  b = 2
  call work(a, b)
end program
