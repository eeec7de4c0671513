! libgfortran reads descriptors, and its searches only read their arrays.
! { dg-do run }
program main
  implicit none
  real, target :: a(4, 2)
  real, pointer :: q(:), r(:)
  real, allocatable :: rows(:, :)
  character(4) :: names(4), key(8)
  integer :: i, hit(8)
  a = 1
  q => a(:, 1)
  r => a(:, 2)
  do i = 1, 8  ! { dg-final { loop verdict=sequential; carries flow q } }
    hit(i) = merge(1, 0, associated(r, q))
    q => a(:, 2)
  end do
  names = ['aaaa', 'bbbb', 'cccc', 'dddd']
  key = 'cccc'
  do i = 1, 8  ! { dg-final { loop verdict=parallel; var names class=read-only } }
    hit(i) = hit(i) + findloc(names, key(i), dim=1) + minloc(names, dim=1)
  end do
  do i = 1, 8  ! { dg-final { loop verdict=sequential; carries flow names } }
    hit(i) = hit(i) + maxloc(names, dim=1)
    names(mod(i, 4) + 1)(1:1) = achar(110 + i)
  end do
  allocate (rows(4, 8))
  do i = 1, 8  ! { dg-final { loop verdict=parallel } }
    rows(:, i) = cshift(r, i) + log_gamma(real(i))
  end do
  print *, hit, sum(rows)
end program
