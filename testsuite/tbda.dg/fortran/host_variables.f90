! Variables that an internal procedure shares with its host keep their names, in both.
! { dg-do run }
subroutine relax(grid, n)
  real :: grid(n), edge(10)
  edge = 0
  do i = 2, n
    grid(i) = grid(i - 1) + 1  ! { dg-final { flow grid from=here distances=1 count=98 } }
  end do
  call inner
contains
  subroutine inner
    do k = 3, 10
      edge(k) = edge(k - 2) + grid(k)  ! { dg-final { flow edge from=here distances=2 count=6 } }
    end do
    print *, edge(10)
  end subroutine
end subroutine

program host_variables
  real :: g(100) = 0
  call relax(g, 100)
end program
