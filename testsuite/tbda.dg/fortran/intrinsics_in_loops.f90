! Loops that hand whole arrays to libgfortran have verdicts, though no static model.
! { dg-do run }
program intrinsics_in_loops
  real :: ring(5), table(5, 20)
  ring = [1, 2, 3, 4, 5]
  table = 1
  do i = 1, 20  ! { dg-final { loop verdict=sequential; carries flow ring; region model=none } }
    ring = cshift(ring, 1)
  end do
  do i = 1, 20  ! { dg-final { loop verdict=parallel; region model=none } }
    table(:, i) = eoshift(ring, i)
  end do
  print *, sum(table)
end program
