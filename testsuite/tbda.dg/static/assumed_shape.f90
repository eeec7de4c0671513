! Array descriptors: strides and bounds are parameters of the region.
! { dg-do run }
module sweeps
contains
  subroutine sweep(a)
    real(8), intent(inout) :: a(:, :)
    integer :: i, j
    do j = 2, size(a, 2)             ! @columns { dg-final { region model=scop } }
      do i = 1, size(a, 1)           ! @rows
        a(i, j) = a(i, j - 1) + 1    ! { dg-final { static flow from=here carrier=columns status=exercised; no static flow from=here carrier=rows } }
      end do
    end do
  end subroutine
end module
program main
  use sweeps
  real(8), allocatable :: a(:, :)
  allocate(a(6, 9))
  a = 0
  call sweep(a)
  print *, a(6, 9)
end program
