! Components and dummy arrays, of which each thread needs its own. inputs: none
module forces
  implicit none
  integer, parameter :: n = 3000, partners = 12
  type system
    integer :: count = n
    integer, allocatable :: partner(:, :), force(:, :), work(:)
  end type
contains
  subroutine in_a_component(s)
    class(system), intent(inout) :: s
    integer :: i, j, k
    ! expect: guarded.*reduction\(\+:s_force\)
    do i = 1, s%count
      do k = 1, partners
        j = s%partner(k, i)
        s%force(2, j) = s%force(2, j) + k
      end do
    end do
  end subroutine

  subroutine scratch_component(s)
    type(system), intent(inout) :: s
    integer :: i, k
    ! expect: guarded.*lastprivate\(s_work\)
    do i = 1, s%count
      do k = 1, partners
        s%work(k) = s%partner(k, i) + k
      end do
      s%force(1, i) = s%force(1, i) + s%work(1) - s%work(partners)
    end do
  end subroutine

  subroutine add(s, j)
    type(system), intent(inout) :: s
    integer, intent(in) :: j
    s%force(2, j) = s%force(2, j) + 1
  end subroutine

  subroutine also_in_a_callee(s)
    type(system), intent(inout) :: s
    integer :: i, j, k
    ! expect: proved.*private\(j, k\)$
    do i = 1, s%count
      do k = 1, partners
        j = s%partner(k, i)
        s%force(1, j) = s%force(1, j) + k
        call add(s, j)
      end do
    end do
  end subroutine
end module

! Its argument may be a constant, or have a declared size of 1.
subroutine in_a_dummy(sums, length, partner, count, rows)
  integer :: length, count, rows, sums(length), partner(12, count), i, k
  ! expect: guarded.*reduction\(\+:sums\).*size\(sums, 1\) > 1
  do i = 1, count
    do k = 1, rows
      sums(partner(k, i)) = sums(partner(k, i)) + k
    end do
  end do
end subroutine

program main
  use forces
  type(system) :: s
  integer, parameter :: constant(3) = [1, 2, 3]
  integer :: sums(n), i
  allocate (s%partner(partners, n), s%force(2, n), s%work(partners))
  s%partner = reshape([(mod(i*7, n) + 1, i=1, partners*n)], [partners, n])
  s%force = 1
  s%work = 0
  sums = 0
  call in_a_component(s)
  call scratch_component(s)
  call also_in_a_callee(s)
  call in_a_dummy(sums, n, s%partner, n, partners)
  if (command_argument_count() > 0) then
    call in_a_dummy(sums, 1, s%partner, n, partners)
    call in_a_dummy(constant, 3, s%partner, n, 0)
  end if
  print *, sum(s%force, 2), s%work(3), sum(sums), sums(9)
end program
