! { dg-do run }
program main
  real(8) :: u(20, 20), v(20, 20), change, delta
  integer :: i, j, step
  u = 0
  u(1, :) = 1
  v = u
  do step = 1, 5                     ! { dg-final { loop verdict=sequential } }
    change = 0
    do j = 2, 19                     ! { dg-final { loop verdict=parallel; var i class=private; var delta class=private; var change class=reduction operator=max; var u class=read-only } }
      do i = 2, 19
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4
        delta = abs(v(i, j) - u(i, j))
        change = max(change, delta)
      end do
    end do
    u = v
  end do
  print *, change
end program
