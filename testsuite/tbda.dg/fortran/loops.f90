! Every form of loop has its own line and its true trip count.
! { dg-do run }
module state
  real(8), allocatable :: grid(:, :)
contains
  subroutine note(i, x)
    integer, intent(in) :: i
    real(8), intent(out) :: x
    real(8) :: scratch(i)
    scratch = i
    x = scratch(i)
  end subroutine
end module
program main
  use state
  integer :: i, j, stride
  real(8) :: a(20)
  real(8), allocatable :: row(:)
  stride = command_argument_count() + 3
  allocate (grid(4, 5))
  grid = 0
  do i = 1, 20  ! { dg-final { loop iterations=20; no carries any } }
    call note(i, a(i))
  end do
  do i = 20, 1, -stride  ! { dg-final { loop invocations=1 iterations=7; no carries any } }
    a(i) = 0
  end do
  do i = 5, 1, stride  ! { dg-final { loop invocations=1 iterations=0 } }
    a(i) = 0
  end do
  i = 0
  do while (i < 6)  ! { dg-final { loop iterations=6 } }
    i = i + 1
  end do
  do  ! { dg-final { loop iterations=3 } }
    i = i + 1
    if (i == 9) exit
  end do
  rows: do j = 1, 5  ! { dg-final { loop iterations=5; no carries any grid } }
    do i = 1, 4  ! { dg-final { loop invocations=5 iterations=14 } }
      if (i == j) cycle rows
      grid(i, j) = 1
    end do
  end do rows
  do concurrent(i=1:20)  ! { dg-final { loop iterations=20; no carries any } }
    a(i) = a(i) + 1
  end do
  do j = 1, 5  ! { dg-final { no carries any grid; no carries anti a } }
    allocate (row(4))
    row = grid(:, j)
    a(j) = sum(row)
    deallocate (row)
  end do
  print *, a
end program
