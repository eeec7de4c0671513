! Fortran: column-major arrays, passed by reference.
! { dg-do run }
subroutine sweep(a, n)
  integer :: n, i, j
  real(8) :: a(n, n)
  do j = 2, n  ! @columns { dg-final { loop iterations=7 } }
    do i = 1, n  ! { dg-final { loop iterations=56; no carries any } }
      a(i, j) = a(i, j - 1) + 1  ! { dg-final { flow a from=here carrier=columns distances=1,0 count=48 } }
    end do
  end do
end subroutine
program main
  real(8) :: a(8, 8)
  a = 0
  call sweep(a, 8)
  print *, a(8, 8)
end program
