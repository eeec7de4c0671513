! { dg-do run }
subroutine scan(a, n, total, smallest, all_positive)
  integer :: n, i
  real(8) :: a(n), total, smallest
  logical :: all_positive
  do i = 1, n                ! { dg-final { loop verdict=parallel; var total operator=+ fits_clause=true; var smallest operator=min; var all_positive operator=&& } }
    total = total + a(i)
    smallest = min(smallest, a(i))
    all_positive = all_positive .and. a(i) > 0
  end do
end subroutine
program main
  real(8) :: a(40), work(4), total, smallest, top, t
  complex(8) :: z
  logical :: all_positive
  integer :: i, j, step
  common /scratch/ work, t
  step = 2
  do i = 1, 40
    a(i) = mod(i * 7, 40) + 1
  end do
  top = 0
  z = 0
  do i = 1, 40, step         ! { dg-final { loop verdict=parallel; var top operator=max; var z operator=+ } }
    if (a(i) > top) top = a(i)
    z = z + cmplx(a(i), 1, 8)
  end do
  do i = 1, 40               ! { dg-final { loop verdict=parallel; var work class=private; var t class=lastprivate } }
    do j = 1, 4
      work(j) = a(i) * j
    end do
    t = work(2)
    a(i) = sum(work) + t
  end do
  total = 0
  smallest = 1d9
  all_positive = .true.
  call scan(a, 40, total, smallest, all_positive)
  i = 1
  do while (a(i) < 400)      ! { dg-final { loop verdict=sequential } }
    i = i + 1
  end do
  do j = 1, 3                ! { dg-final { loop verdict=sequential } }
    print *, j
  end do
  print *, total, smallest, all_positive, top, z, t, i
end program
! { dg-final { scan-report {^  !\$omp parallel do .*reduction\(\.and\.:all_positive\)} --top 9 } }
