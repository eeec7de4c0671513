! An initialiser saves a local, so all calls share it.
! { dg-do run }
module grains
  real(8) :: speed(100)
contains
  subroutine drag(k)
    integer, intent(in) :: k
    real(8) :: part = 0
    part = k / 3d0
    speed(k) = sqrt(part) + part
  end subroutine
  subroutine put(cell, k)
    real(8) :: cell
    cell = k
  end subroutine
end module
program main
  use grains
  do k = 1, 100  ! { dg-final { loop verdict=parallel; var part class=private fits_clause=false } }
    call drag(k)
  end do
  do k = 1, 100  ! { dg-final { var speed class=shared } }
    call put(speed(k), k)
  end do
  print *, speed(9)
end program
! { dg-final { scan-report {Declare part threadprivate, or make it a local without an initialiser} } }
