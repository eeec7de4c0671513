! Arguments by reference, COMMON, and a large local that all calls share.
! { dg-do run }
subroutine smooth(column, left, n)
  integer :: n, i
  real(8) :: column(n), left(n)
  do i = 1, n
    column(i) = left(i) + 1      ! { dg-final { static flow from=here carrier=columns status=exercised count=48 count_check=holds } }
  end do
end subroutine

subroutine tally(j)
  integer :: j, total, seen(20)
  common /counts/ total, seen
  total = total + j              ! { dg-final { static flow total from=here carrier=counting status=exercised count=19 } }
  seen(j) = 1                    ! { dg-final { no static output from=here carrier=counting } }
end subroutine

subroutine buffered(x)
  real(8) :: x, work(100000)
  work(1) = x                    ! { dg-final { static output work from=here carrier=buffers status=exercised count=4 } }
  x = work(1) + 1
end subroutine

module halves
contains
  subroutine halve(a, j, back)
    real(8) :: a(:, :)
    integer :: j, back
    a(1, j) = a(1, j - back) / 2 ! { dg-final { static flow from=here carrier=shapes status=never-exercised reason=parameters } }
  end subroutine
  subroutine halve_all(a, back)
    real(8) :: a(:, :)
    integer :: back, j
    do j = 6, size(a, 2)         ! @shapes { dg-final { region model=scop } }
      call halve(a, j, back)
    end do
  end subroutine
end module

program main
  use halves
  real(8) :: a(6, 10)
  integer :: j, total, seen(20)
  common /counts/ total, seen
  a = 0
  total = 0
  do j = 2, 10                   ! @columns { dg-final { region model=scop } }
    call smooth(a(1, j), a(1, j - 1), 6)
  end do
  do j = 1, 20                   ! @counting { dg-final { region model=scop } }
    call tally(j)
  end do
  do j = 1, 5                    ! @buffers { dg-final { region model=scop } }
    call buffered(a(1, j))
    call buffered(a(2, j))
  end do
  call halve_all(a, 5)
  print *, a(6, 10), total
end program
! { dg-final { scan-compare { 0 unpredicted} --check } }
