! An item that input leaves as it was keeps the value of an earlier iteration.
! { dg-do run }
program main
  implicit none
  character(8) :: full(4), gaps(4), words(4)
  integer :: i, x, y, status, out(4)
  real(10) :: long(4)
  real :: seconds(4)
  full = '1 2'
  gaps = ['1,2 ', '3,, ', '4/  ', '5,6 ']
  words = ['1', 'x', '2', 'y']
  do i = 1, 4  ! { dg-final { loop verdict=parallel; no carries flow } }
    read (full(i), *) x, y
    read (full(i), *) long(i)
    out(i) = x + y
  end do
  do i = 1, 4  ! { dg-final { loop verdict=sequential; carries flow y } }
    read (gaps(i), *) x, y
    out(i) = out(i) + x + y
  end do
  do i = 1, 4  ! { dg-final { loop verdict=sequential; carries flow x } }
    read (words(i), *, iostat=status) x
    out(i) = out(i) + x
  end do
  do i = 1, 4  ! { dg-final { loop verdict=sequential; carries flow clock() } }
    call cpu_time(seconds(i))  ! @timer
  end do
  do i = 1, 4  ! { dg-final { loop verdict=sequential; carries flow clock() } }
    call system_clock(x)
  end do
  if (seconds(4) < 0) stop 1  ! { dg-final { flow seconds from=timer } }
  print *, out, long
end program
